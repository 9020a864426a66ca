package io.verbscope.journal.write;

import static java.util.Objects.requireNonNull;

import io.verbscope.journal.format.Layout;
import io.verbscope.journal.format.Manifest;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;

/** Creates the folder of one process's recording. */
public final class RecordingFolders {
  private static final int MAX_NAME_PART = 60;
  private static final int MAX_ATTEMPTS = 10_000;
  // Recordings hold remote keys.
  private static final FileAttribute<?> OWNER_ONLY =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

  private RecordingFolders() {}

  /** Makes {@code out/APPLICATION-HOST-PID}, with a number added if that is taken. */
  public static Path create(Path out, Manifest manifest) throws IOException {
    // Not owner-only: processes of several users may share it.
    if (!Files.isDirectory(out)) {
      Files.createDirectories(out);
    }
    String name = prefixOf(manifest) + plain(manifest.host()) + "-" + manifest.pid();
    for (int attempt = 1; ; attempt++) {
      Path folder = out.resolve(attempt == 1 ? name : name + "-" + attempt);
      try {
        Files.createDirectory(folder, OWNER_ONLY);
      } catch (FileAlreadyExistsException taken) {
        if (attempt == MAX_ATTEMPTS) {
          throw taken;
        }
        continue;
      }
      Files.createDirectory(folder.resolve(Layout.RINGS), OWNER_ONLY);
      Files.createDirectory(folder.resolve(Layout.JOURNAL), OWNER_ONLY);
      manifest.write(folder);
      return folder;
    }
  }

  /** How the names of all this application's recordings begin. */
  public static String prefixOf(Manifest manifest) {
    return plain(manifest.application()) + "-";
  }

  static void makeAgain(Path folder) throws IOException {
    Files.createDirectories(requireNonNull(folder.toAbsolutePath().getParent()));
    Files.createDirectories(folder.resolve(Layout.RINGS), OWNER_ONLY);
  }

  private static String plain(String text) {
    StringBuilder plain = new StringBuilder();
    for (int i = 0;
        i < text.length() && plain.length() < MAX_NAME_PART;
        i = text.offsetByCodePoints(i, 1)) {
      char c = text.charAt(i);
      plain.append((c < 128 && Character.isLetterOrDigit(c)) || c == '.' || c == '-' ? c : '_');
    }
    return plain.toString();
  }
}
