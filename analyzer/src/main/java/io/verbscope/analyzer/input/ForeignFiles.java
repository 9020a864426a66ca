package io.verbscope.analyzer.input;

import io.verbscope.journal.format.Layout;
import io.verbscope.journal.read.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
    if (Files.size(file) == 0) {
      return "is an empty file; " + WANTED;
    }
    return Compression.of(file) == Compression.NONE
        ? "is not a verbscope recording; " + WANTED
        : "is compressed, but is neither a tar nor a gzipped capture; unpack it first";
  }
}
