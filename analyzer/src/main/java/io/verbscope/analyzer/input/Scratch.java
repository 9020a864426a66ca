package io.verbscope.analyzer.input;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A private temporary folder, made at its first use and removed on close or at the JVM's exit. */
final class Scratch implements AutoCloseable {
  private static final int REMOVAL_ATTEMPTS = 3;

  private @Nullable Path root;
  private @Nullable Thread removalAtExit;

  synchronized Path newFolder() throws IOException {
    try {
      if (root == null) {
        root = Files.createTempDirectory("verbscope-");
        removalAtExit = new Thread(this::remove);
        Runtime.getRuntime().addShutdownHook(removalAtExit);
      }
      return Files.createTempDirectory(root, "");
    } catch (IOException e) {
      throw new IOException(
          "no temporary folder can be made in "
              + System.getProperty("java.io.tmpdir")
              + "; name another with VERBSCOPE_OPTS=-Djava.io.tmpdir=DIR",
          e);
    }
  }

  @Override
  public synchronized void close() {
    remove();
    try {
      if (removalAtExit != null) {
        Runtime.getRuntime().removeShutdownHook(removalAtExit);
      }
    } catch (IllegalStateException exiting) {
      // The hook finds nothing left.
    }
  }

  private synchronized void remove() {
    for (int attempt = 0; root != null && attempt < REMOVAL_ATTEMPTS; attempt++) {
      try (Stream<Path> files = Files.walk(root)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(file);
        }
        root = null;
      } catch (IOException | UncheckedIOException changedMeanwhile) {
        // After an interrupt, the main thread goes on unpacking.
      }
    }
  }
}
