package io.verbscope.cli;

import io.verbscope.analyzer.input.InputException;
import io.verbscope.analyzer.input.Inputs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Parameters;

/** A subcommand that reads recordings and captures. */
abstract class ReadingCommand implements Callable<Integer> {
  final Console console;

  @Parameters(
      arity = "1..*",
      paramLabel = "INPUT",
      description = "A recording, a .jfr or capture file, or a folder or archive of these.")
  private List<Path> paths = new ArrayList<>();

  ReadingCommand(Console console) {
    this.console = console;
  }

  /** Returns the exit status. */
  abstract int run(Inputs inputs) throws InputException, IOException;

  void warn(String message) {
    console.warn(message);
  }

  @Override
  public final Integer call() throws InputException, IOException {
    try (Inputs inputs = Inputs.open(paths, this::warn)) {
      inputs.watch(console.progress()::show);
      return run(inputs);
    } finally {
      console.progress().clear();
      console.out().flush();
    }
  }
}
