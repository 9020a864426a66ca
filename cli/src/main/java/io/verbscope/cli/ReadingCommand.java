package io.verbscope.cli;

import io.verbscope.analyzer.input.InputException;
import io.verbscope.analyzer.input.Inputs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A subcommand that reads recordings. */
abstract class ReadingCommand implements Callable<Integer> {
  final Console console;

  @Parameters(
      arity = "1..*",
      paramLabel = "INPUT",
      description = "A recording, or a folder of recordings.")
  private List<Path> paths = new ArrayList<>();

  @Option(names = "--json", description = "Write JSON instead of text.")
  boolean json;

  ReadingCommand(Console console) {
    this.console = console;
  }

  /** Returns the exit status. */
  abstract int run(Inputs inputs) throws InputException, IOException;

  @Override
  public final Integer call() throws InputException, IOException {
    try {
      return run(Inputs.open(paths, console::warn));
    } finally {
      console.out().flush();
    }
  }
}
