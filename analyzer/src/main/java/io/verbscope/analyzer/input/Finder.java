package io.verbscope.analyzer.input;

import io.verbscope.analyzer.input.jfr.JfrImport;
import io.verbscope.analyzer.input.jfr.UnusableJfrException;
import io.verbscope.journal.format.Layout;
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

/** Finds the recordings and captures in one input: itself, or what is below it or packed in it. */
final class Finder {
  private static final int MAX_DEPTH = 6;
  // An archive often has the whole path of its folder.
  private static final int MAX_ARCHIVE_DEPTH = 32;
  private static final int MAX_ENTRIES = 100_000;

  final List<Found> recordings = new ArrayList<>();
  final List<Capture> captures = new ArrayList<>();
  private final List<InputException> failures = new ArrayList<>();
  private final Set<Path> visited = new HashSet<>();
  private final Path input;
  private final Scratch scratch;
  private final Consumer<String> warnings;
  // The input, or where it was unpacked.
  private Path root;
  private int entries;

  private Finder(Path input, Scratch scratch, Consumer<String> warnings) {
    this.input = input;
    this.scratch = scratch;
    this.warnings = warnings;
    root = input;
  }

  /** Warns of the recordings that cannot be read, unless nothing can. */
  static Finder search(Path input, Scratch scratch, Consumer<String> warnings)
      throws InputException {
    if (input.toString().isEmpty()) {
      throw new InputException("an input's name is empty");
    }
    Finder finder = new Finder(input, scratch, warnings);
    try {
      if (Files.isDirectory(input.toRealPath())) {
        finder.searchFolder(input, MAX_DEPTH);
      } else {
        finder.takeNamedFile();
      }
    } catch (NoSuchFileException missing) {
      throw new InputException(input + ": no such file or folder");
    } catch (IOException e) {
      throw new InputException(input.toString(), e);
    }
    if (finder.recordings.isEmpty() && finder.captures.isEmpty()) {
      throw finder.failures.isEmpty() ? finder.nothingFound() : finder.failures.getFirst();
    }
    for (InputException failure : finder.failures) {
      warnings.accept("left out " + failure.getMessage());
    }
    return finder;
  }

  private InputException nothingFound() {
    String problem =
        root.equals(input)
            ? ForeignFiles.asPartOfRecording(input).orElse("no verbscope recording in this folder")
            : "no verbscope recording in this archive";
    return new InputException(input + ": " + problem);
  }

  private void takeNamedFile() throws IOException, InputException {
    Content content = Files.isRegularFile(input) ? Content.of(input) : Content.OTHER;
    switch (content) {
      case CAPTURE -> captures.add(new Capture(input, input.toString(), true));
      case JFR -> takeJfr(input);
      case TAR, GZIPPED_TAR, ZIP -> {
        root = scratch.newFolder();
        String damage = Archive.unpack(input, content, root, warnings);
        searchFolder(root, MAX_ARCHIVE_DEPTH);
        if (damage != null) {
          tellOfDamagedArchive(damage);
        }
      }
      case EMPTY, OTHER -> throw new InputException(input + ": " + ForeignFiles.describe(input));
    }
  }

  private void tellOfDamagedArchive(String damage) throws InputException {
    if (recordings.isEmpty() && captures.isEmpty()) {
      throw new InputException(input + ": cannot be unpacked: " + damage);
    }
    warnings.accept(input + ": is read only in part: " + damage);
  }

  private void searchFolder(Path folder, int levelsLeft) throws InputException {
    try {
      if (!visited.add(folder.toRealPath())) {
        return;
      }
      boolean isRecording = Recording.isRecording(folder);
      boolean hasJournal = isRecording && takeRecording(folder);
      for (Path child : childrenOf(folder)) {
        if (Files.isRegularFile(child)) {
          // A recording's own JFR file has nothing that its journal lacks.
          if (!(hasJournal && child.endsWith(Layout.JFR))) {
            takeLooseFile(child);
          }
        } else if (Files.isDirectory(child) && !isRecording && levelsLeft > 0) {
          searchFolder(child, levelsLeft - 1);
        }
      }
    } catch (IOException e) {
      failures.add(new InputException(nameOf(folder), e));
    }
  }

  private boolean takeRecording(Path folder) {
    try {
      recordings.add(new Found(Recording.open(folder), folder, nameOf(folder), false));
      return true;
    } catch (IOException e) {
      failures.add(new InputException(nameOf(folder), e));
      return false;
    }
  }

  private void takeLooseFile(Path file) {
    try {
      Content content = Content.of(file);
      if (content == Content.CAPTURE) {
        captures.add(new Capture(file, nameOf(file), false));
      } else if (content == Content.JFR) {
        takeJfr(file);
      } else if (content.isArchive() && !file.toString().endsWith(".jar")) {
        failures.add(
            new InputException(
                nameOf(file) + ": an archive is read only if it is named as an input"));
      }
    } catch (IOException e) {
      failures.add(new InputException(nameOf(file), e));
    }
  }

  private void takeJfr(Path file) throws IOException {
    String name = nameOf(file);
    try {
      Recording made =
          JfrImport.of(
              file, scratch.newFolder(), problem -> warnings.accept(name + ": " + problem));
      recordings.add(new Found(made, file, name, true));
    } catch (UnusableJfrException e) {
      failures.add(new InputException(name + ": " + e.getMessage()));
    }
  }

  private String nameOf(Path found) {
    return (root.equals(input) ? found : input.resolve(root.relativize(found))).toString();
  }

  private Set<Path> childrenOf(Path folder) throws IOException, InputException {
    Set<Path> sorted = new TreeSet<>();
    try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
      for (Path child : children) {
        if (++entries > MAX_ENTRIES) {
          throw new InputException(
              input
                  + ": has more than "
                  + MAX_ENTRIES
                  + " files; give a folder nearer to the recordings");
        }
        sorted.add(child);
      }
    }
    return sorted;
  }
}
