package io.verbscope.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the kernel's small text files. One that is missing or refuses to be read says nothing. */
final class KernelFiles {
  private KernelFiles() {}

  static Optional<String> read(Path file) {
    // A stream, unlike a channel, leaves an application thread's interrupt alone.
    try (InputStream in = new FileInputStream(file.toFile())) {
      return Optional.of(new String(in.readAllBytes(), UTF_8).strip());
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  static List<String> list(Path folder) {
    String[] names = folder.toFile().list();
    return names == null ? List.of() : Stream.of(names).sorted().toList();
  }
}
