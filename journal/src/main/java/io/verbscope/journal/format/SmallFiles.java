package io.verbscope.journal.format;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads, writes and deletes without a channel. The first channel loads the JDK's networking, which
 * the application may yet want to configure.
 */
public final class SmallFiles {
  private SmallFiles() {}

  public static byte[] read(Path file) throws IOException {
    try (InputStream in = new FileInputStream(file.toFile())) {
      return in.readAllBytes();
    }
  }

  public static void write(Path file, byte[] bytes) throws IOException {
    try (OutputStream out = new FileOutputStream(file.toFile())) {
      out.write(bytes);
    }
  }

  /** In the order of their names. A folder that is not there has none. */
  public static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    } catch (NoSuchFileException | NotDirectoryException none) {
      return List.of();
    } catch (UncheckedIOException wrapped) {
      throw wrapped.getCause();
    }
  }

  /** The manifest goes last, so that a recording which is half deleted is found again. */
  public static void deleteTree(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      for (Path entry : list(path)) {
        if (!entry.endsWith(Layout.MANIFEST)) {
          deleteTree(entry);
        }
      }
      Files.deleteIfExists(path.resolve(Layout.MANIFEST));
    }
    Files.deleteIfExists(path);
  }
}
