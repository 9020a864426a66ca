package io.verbscope.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A process that has ended.
 *
 * @param seconds by the wall clock, from its start
 */
record Finished(double seconds, Path folder, Path out) {
  /**
   * Runs a command in a folder, where it leaves its output. A list in it stands for its elements.
   */
  static Finished run(Path folder, int expectedStatus, Object... command)
      throws IOException, InterruptedException {
    List<String> words =
        Stream.of(command)
            .<Object>flatMap(part -> part instanceof List<?> list ? list.stream() : Stream.of(part))
            .map(Object::toString)
            .toList();
    Path out = folder.resolve("stdout");
    Path err = folder.resolve("stderr");
    long start = System.nanoTime();
    int status =
        new ProcessBuilder(words)
            .directory(folder.toFile())
            .redirectInput(new File("/dev/null"))
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start()
            .waitFor();
    double seconds = (System.nanoTime() - start) / 1e9;
    if (status != expectedStatus) {
      throw new IOException(words + " ended with status " + status + ":\n" + Files.readString(err));
    }
    return new Finished(seconds, folder, out);
  }

  /** The number on the line of its output that begins with this name. */
  double figure(String name) throws IOException {
    for (String line : Files.readAllLines(out)) {
      if (line.startsWith(name + " ")) {
        return Double.parseDouble(line.substring(name.length()));
      }
    }
    throw new IOException(out + " has no " + name);
  }

  /** A quick wrong answer must not pass for a good time. */
  Finished having(String text) throws IOException {
    if (!Files.readString(out).contains(text)) {
      throw new IOException(out + " lacks " + text);
    }
    return this;
  }
}
