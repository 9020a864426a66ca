package io.verbscope.cli;

import io.verbscope.analyzer.input.InputException;
import io.verbscope.analyzer.input.Inputs;
import io.verbscope.analyzer.output.TraceJson;
import io.verbscope.analyzer.output.TraceText;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    name = "trace",
    description = "Connections, regions, and each work request with its completion.")
final class TraceCommand extends ReadingCommand {
  TraceCommand(Console console) {
    super(console);
  }

  @Override
  int run(Inputs inputs) throws InputException, IOException {
    if (json) {
      TraceJson.write(inputs, console.out());
    } else {
      TraceText.write(inputs, console.out());
    }
    return 0;
  }
}
