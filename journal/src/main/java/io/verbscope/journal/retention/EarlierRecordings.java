package io.verbscope.journal.retention;

import io.verbscope.journal.format.Layout;
import io.verbscope.journal.format.Manifest;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a crash loop from filling the disk. It deletes only recordings that this user made of this
 * application on this machine, whose process has ended, and to which nobody has added a file.
 */
public final class EarlierRecordings {
  // So that the number of folders has a limit too.
  private static final long LEAST_BYTES = 64 << 10;
  // A running process writes a heartbeat every second.
  private static final long SILENCE_MILLIS = TimeUnit.MINUTES.toMillis(1);

  private record Earlier(long began, long bytes, List<Path> files) {}

  private final Path own;
  private final Manifest manifest;
  private final UserPrincipal user;
  private final String namespace;

  private EarlierRecordings(Path own, Manifest manifest) throws IOException {
    this.own = own;
    this.manifest = manifest;
    user = Files.getOwner(own);
    namespace = Manifest.pidNamespaceIn(own);
  }

  /**
   * Deletes the oldest beside {@code own} until the rest fit, but never the first or the latest.
   * Returns how many it deleted.
   */
  public static int trim(Path own, Manifest manifest, String namePrefix, long mostBytes)
      throws IOException {
    List<Earlier> ended = new EarlierRecordings(own, manifest).find(namePrefix);
    ended.sort(Comparator.comparingLong(Earlier::began));
    long bytes = ended.stream().mapToLong(Earlier::bytes).sum();
    int deleted = 0;
    for (int i = 1; i < ended.size() - 1 && bytes > mostBytes; i++) {
      for (Path file : ended.get(i).files) {
        // Another process that starts may be doing the same.
        Files.deleteIfExists(file);
      }
      bytes -= ended.get(i).bytes;
      deleted++;
    }
    return deleted;
  }

  private List<Earlier> find(String namePrefix) throws IOException {
    List<Earlier> found = new ArrayList<>();
    try (DirectoryStream<Path> all = Files.newDirectoryStream(own.resolveSibling("."))) {
      for (Path folder : all) {
        String name = String.valueOf(folder.getFileName());
        Earlier earlier =
            name.startsWith(namePrefix) && !own.endsWith(name) ? examine(folder) : null;
        if (earlier != null) {
          found.add(earlier);
        }
      }
    }
    return found;
  }

  private @Nullable Earlier examine(Path folder) {
    try {
      if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
          || !Files.getOwner(folder).equals(user)
          || !hasEnded(folder, Manifest.read(folder))) {
        return null;
      }
      List<Path> files;
      try (Stream<Path> all = Files.walk(folder)) {
        files = all.sorted(inOrderOfDeletion(folder)).toList();
      }
      long bytes = 0;
      for (Path file : files) {
        if (!Layout.isOwn(folder.relativize(file))) {
          return null;
        }
        bytes += file.toFile().length();
      }
      long began =
          Files.getLastModifiedTime(folder.resolve(Layout.MANIFEST)).to(TimeUnit.NANOSECONDS);
      return new Earlier(began, Math.max(bytes, LEAST_BYTES), files);
    } catch (IOException | UncheckedIOException notOursOrGone) {
      return null;
    }
  }

  private boolean hasEnded(Path folder, Manifest other) throws IOException {
    boolean sameBoot = !other.clockId().isEmpty() && other.clockId().equals(manifest.clockId());
    if (!other.application().equals(manifest.application())
        || !(sameBoot || other.host().equals(manifest.host()))) {
      return false;
    }
    if (sameBoot && !namespace.isEmpty() && namespace.equals(Manifest.pidNamespaceIn(folder))) {
      return other.pid() == manifest.pid() || !new File("/proc/" + other.pid()).exists();
    }
    long lastSign =
        Math.max(
            folder.resolve(Layout.HOST).toFile().lastModified(),
            folder.resolve(Layout.MANIFEST).toFile().lastModified());
    return System.currentTimeMillis() - lastSign > SILENCE_MILLIS;
  }

  // With its manifest, a recording that is half deleted is found again.
  private static Comparator<Path> inOrderOfDeletion(Path folder) {
    return Comparator.comparing((Path file) -> file.equals(folder))
        .thenComparing(file -> file.endsWith(Layout.MANIFEST))
        .thenComparing(Comparator.reverseOrder());
  }
}
