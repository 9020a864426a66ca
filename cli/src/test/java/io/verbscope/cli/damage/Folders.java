package io.verbscope.cli.damage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The files of the tests' inputs. */
final class Folders {
  static final Path CHECKOUT = Path.of(System.getProperty("verbscope.root"));
  static final Path SHIPPED_JOB = CHECKOUT.resolve("samples/recordings/format-1");

  private Folders() {}

  /** A folder comes before what is in it. */
  static List<Path> allIn(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.sorted().toList();
    }
  }

  static List<Path> filesIn(Path folder) throws IOException {
    return allIn(folder).stream().filter(Files::isRegularFile).toList();
  }

  static List<Path> childrenOf(Path folder) throws IOException {
    try (Stream<Path> paths = Files.list(folder)) {
      return paths.sorted().toList();
    }
  }

  static Path copy(Path from, Path to) throws IOException {
    for (Path file : filesIn(from)) {
      Path target = to.resolve(from.relativize(file));
      Files.createDirectories(target.getParent());
      Files.copy(file, target);
    }
    return to;
  }

  static Path emptied(Path folder) throws IOException {
    for (Path path : allIn(Files.createDirectories(folder)).reversed()) {
      Files.delete(path);
    }
    return Files.createDirectory(folder);
  }
}
