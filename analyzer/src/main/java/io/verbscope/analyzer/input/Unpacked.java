package io.verbscope.analyzer.input;

import io.verbscope.journal.format.FileErrors;
import io.verbscope.journal.format.Layout;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The folder that takes an archive's files, within limits. It makes no links, so nothing can lead
 * out of it.
 */
final class Unpacked {
  private static final int BUFFER_BYTES = 1 << 16;

  private final String archive;
  private final Path folder;
  private final Allowance allowance;
  private final long room;
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private long bytes;

  Unpacked(String archive, Path folder, Allowance allowance) throws IOException {
    this.archive = archive;
    this.folder = folder.normalize();
    this.allowance = allowance;
    room = Files.getFileStore(folder).getUsableSpace();
    allowance.countArchive();
  }

  /** The archive, as the user knows it. */
  String name() {
    return archive;
  }

  void countEntries(int count) throws InputException {
    allowance.countEntries(archive, count);
  }

  /** Refuses the archive if so many more bytes would be too many. */
  void expect(long size) throws InputException {
    allowance.expect(archive, size);
    if (size > room - bytes) {
      throw refusal(
          "does not fit in the temporary folder; name another with"
              + " VERBSCOPE_OPTS=-Djava.io.tmpdir=DIR");
    }
  }

  /**
   * Copies at most {@code size} bytes, whatever the entry really holds. If reading fails, what came
   * before is kept and the {@link IOException} is thrown. A failure to write is a refusal.
   */
  void write(String name, InputStream in, long size, @Nullable FileTime modified)
      throws IOException, InputException {
    Path target = placeOf(name);
    IOException damage;
    try {
      Files.createDirectories(Objects.requireNonNull(target.getParent()));
      try (OutputStream out = Files.newOutputStream(target)) {
        damage = copy(in, out, size);
      }
      // Its age tells whether a crash log is of this run.
      if (modified != null) {
        Files.setLastModifiedTime(target, modified);
      }
    } catch (IOException e) {
      throw refusal("cannot be unpacked: " + FileErrors.reasonOf(e));
    }
    if (damage != null) {
      throw damage;
    }
  }

  /** Deletes a damaged file, unless each record in it has a checksum of its own. */
  void distrust(String name) throws IOException, InputException {
    if (Stream.of(Layout.QUEUE_SUFFIX, Layout.RING_SUFFIX, Layout.HOST).noneMatch(name::endsWith)) {
      Files.deleteIfExists(placeOf(name));
    }
  }

  InputException refusal(String problem) {
    return new InputException(archive + ": " + problem);
  }

  /** Returns the failure to read, if there is one. */
  private @Nullable IOException copy(InputStream in, OutputStream out, long size)
      throws IOException, InputException {
    for (long left = size; left > 0; ) {
      int read;
      try {
        read = in.read(buffer, 0, (int) Math.min(left, buffer.length));
      } catch (IOException damage) {
        return damage;
      }
      if (read < 0) {
        break;
      }
      expect(read);
      out.write(buffer, 0, read);
      bytes += read;
      allowance.countBytes(read);
      left -= read;
    }
    return null;
  }

  // As tar does, it takes an absolute name for a relative one.
  private Path placeOf(String name) throws InputException {
    try {
      Path target = folder.resolve(name.replaceFirst("^/+", "")).normalize();
      if (target.startsWith(folder) && !target.equals(folder)) {
        return target;
      }
    } catch (InvalidPathException impossible) {
      throw refusal("has an entry whose name is not possible here: " + name);
    }
    throw refusal("has an entry that leads out of it: " + name);
  }
}
