package io.verbscope.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** An application that runs on, and answers a line with a line. */
final class Service implements AutoCloseable {
  private final Process process;
  private final BufferedReader answers;
  private final Path err;

  Service(Path folder, List<String> command) throws IOException {
    err = Files.createTempFile(folder, "err", null);
    process =
        new ProcessBuilder(Lanes.yielding(command))
            .directory(folder.toFile())
            .redirectError(err.toFile())
            .start();
    answers = process.inputReader();
  }

  long pid() {
    return process.pid();
  }

  String ask(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
    return nextLine();
  }

  String nextLine() throws IOException {
    return answers.readLine();
  }

  /** Its stderr, but for what the JVM says of any agent that is loaded late. */
  List<String> warnings() throws IOException {
    return Files.readAllLines(err).stream()
        .filter(line -> !line.matches("WARNING: .*(dynamic|Dynamic|serviceability).*"))
        .toList();
  }

  /** Returns the line. */
  String awaitWarning(String part) throws IOException, InterruptedException {
    for (int tries = 0; tries < 1200 && !warnings().toString().contains(part); tries++) {
      Thread.sleep(50);
    }
    assertThat(warnings()).anyMatch(line -> line.contains(part));
    return warnings().stream().filter(line -> line.contains(part)).findFirst().orElseThrow();
  }

  /** Closes its input, and returns its exit status. */
  int finish() throws IOException, InterruptedException {
    process.getOutputStream().close();
    assertThat(process.waitFor(1, TimeUnit.MINUTES)).isTrue();
    return process.exitValue();
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
