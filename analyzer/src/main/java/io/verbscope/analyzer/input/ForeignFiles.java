package io.verbscope.analyzer.input;

import io.verbscope.journal.format.Layout;
import io.verbscope.journal.read.Recording;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;

/** Says what a file that is no recording is, by its content. */
final class ForeignFiles {
  private static final String WANTED =
      "give a recording's folder, or the folder that the agent's out= named";

  private ForeignFiles() {}

  static Optional<String> asPartOfRecording(Path path) {
    for (Path folder = path.toAbsolutePath().getParent();
        folder != null;
        folder = folder.getParent()) {
      if (Recording.isRecording(folder)) {
        return Optional.of("is only part of a recording; give the folder " + folder);
      }
    }
    return Optional.empty();
  }

  static String describe(Path file) throws IOException {
    // Opening a pipe or a device could wait for ever.
    if (!Files.isRegularFile(file)) {
      return "is not a folder; " + WANTED;
    }
    if (file.endsWith(Layout.JFR) && Files.size(file) == 0) {
      return "is empty, as JFR leaves it until the JVM exits in order; give the recording's folder";
    }
    Optional<String> part = asPartOfRecording(file);
    if (part.isPresent()) {
      return part.get();
    }
    String magic;
    try (InputStream in = Files.newInputStream(file)) {
      magic = HexFormat.of().formatHex(in.readNBytes(3));
    }
    return switch (magic) {
      case "" -> "is an empty file; " + WANTED;
      // gzip, xz, Zstandard and bzip2
      case "1f8b08", "fd377a", "28b52f", "425a68" ->
          "is compressed, but no .tar.gz, .zip or gzipped capture; unpack it first";
      default -> "is not a verbscope recording; " + WANTED;
    };
  }
}
