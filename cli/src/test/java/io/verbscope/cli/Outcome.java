package io.verbscope.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.stream.Stream;

/** What a command gave that ran in this JVM. */
record Outcome(int status, String out, String err) {
  static Outcome of(Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(Stream.of(arguments).map(Object::toString).toArray(String[]::new), out, err);
    return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
  }
}
