package io.verbscope.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.verbscope.analyzer.output.Terminal;
import java.io.BufferedWriter;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;

/** Where a command's results and its messages go. */
final class Console {
  private final OutputStream bytes;
  private final Writer out;
  private final PrintWriter err;

  Console(OutputStream out, OutputStream err) {
    bytes = out;
    this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
    this.err = new PrintWriter(new BufferedWriter(new OutputStreamWriter(err, UTF_8)), true);
  }

  Writer out() {
    return out;
  }

  OutputStream binaryOut() {
    return bytes;
  }

  PrintWriter err() {
    return err;
  }

  /** One line on stderr. */
  void say(String message) {
    err.println("verbscope: " + Terminal.harmless(message));
  }

  void warn(String message) {
    say("warning: " + message);
  }
}
