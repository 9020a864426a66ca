package io.verbscope.analyzer.input;

import io.verbscope.journal.read.Recording;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Finds the recordings in one input: itself, or the folders below it. */
final class RecordingFinder {
  private static final int MAX_DEPTH = 6;
  private static final int MAX_ENTRIES = 100_000;

  private final List<Recording> found = new ArrayList<>();
  private final List<InputException> failures = new ArrayList<>();
  private final Set<Path> visited = new HashSet<>();
  private final Path input;
  private int entries;

  private RecordingFinder(Path input) {
    this.input = input;
  }

  /** Warns of the recordings that cannot be read, unless none can. */
  static List<Recording> find(Path input, Consumer<String> warnings) throws InputException {
    if (input.toString().isEmpty()) {
      throw new InputException("an input's name is empty");
    }
    try {
      if (!Files.isDirectory(input.toRealPath())) {
        throw new InputException(input + ": " + ForeignFiles.describe(input));
      }
    } catch (NoSuchFileException missing) {
      throw new InputException(input + ": no such file or folder");
    } catch (IOException e) {
      throw new InputException(input, e);
    }
    RecordingFinder finder = new RecordingFinder(input);
    finder.search(input, 0);
    if (finder.found.isEmpty()) {
      throw finder.failures.isEmpty()
          ? new InputException(
              input
                  + ": "
                  + ForeignFiles.asPartOfRecording(input)
                      .orElse("no verbscope recording in this folder"))
          : finder.failures.getFirst();
    }
    for (InputException failure : finder.failures) {
      warnings.accept("left out " + failure.getMessage());
    }
    return finder.found;
  }

  private void search(Path folder, int depth) throws InputException {
    try {
      if (!visited.add(folder.toRealPath())) {
        return;
      }
      if (Recording.isRecording(folder)) {
        found.add(Recording.open(folder));
      } else if (depth < MAX_DEPTH) {
        for (Path child : foldersIn(folder)) {
          search(child, depth + 1);
        }
      }
    } catch (IOException e) {
      failures.add(new InputException(folder, e));
    }
  }

  private Set<Path> foldersIn(Path folder) throws IOException, InputException {
    Set<Path> folders = new TreeSet<>();
    try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
      for (Path child : children) {
        if (++entries > MAX_ENTRIES) {
          throw new InputException(
              input
                  + ": has more than "
                  + MAX_ENTRIES
                  + " files; give a folder nearer to the recordings");
        }
        if (Files.isDirectory(child)) {
          folders.add(child);
        }
      }
    }
    return folders;
  }
}
