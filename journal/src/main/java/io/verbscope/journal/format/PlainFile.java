package io.verbscope.journal.format;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file that is read and written by system calls alone. A store to a mapped file can fault, and
 * while it waits for the disk the JVM cannot pause, which stops every thread. No channel is used,
 * since an interrupt would close it, and the first one loads the JDK's networking.
 */
public final class PlainFile implements Closeable {
  private static final List<String> REMOTE =
      List.of("fuse", "nfs", "cifs", "smb", "ceph", "lustre", "virtiofs");

  private Path path;
  private final boolean staysOpen;
  private @Nullable RandomAccessFile open;

  /** Something to do with the file. */
  public interface Use<T extends @Nullable Object> {
    T apply(RandomAccessFile file) throws IOException;
  }

  private PlainFile(Path path) throws IOException {
    this.path = path;
    open = new RandomAccessFile(path.toFile(), "rw");
    staysOpen = !isRemote(path);
    if (!staysOpen) {
      close();
    }
  }

  /** Makes the file if it is not there. On a local disk it stays usable when it is deleted. */
  public static PlainFile open(Path path) throws IOException {
    return new PlainFile(path);
  }

  /**
   * Whether closing a file there waits for a server. The kernel closes a process's files as it
   * exits, so those are kept open no longer than they are in use.
   */
  public static boolean isRemote(Path path) {
    try {
      String type = Files.getFileStore(path).type();
      return REMOTE.stream().anyMatch(type::startsWith);
    } catch (IOException unknown) {
      return false;
    }
  }

  public Path path() {
    return path;
  }

  public <T extends @Nullable Object> T use(Use<T> use) throws IOException {
    if (open != null) {
      return use.apply(open);
    }
    if (staysOpen || isDeleted()) {
      throw new NoSuchFileException(path.toString());
    }
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      return use.apply(file);
    }
  }

  public void write(long offset, byte[] bytes, int start, int length) throws IOException {
    use(
        file -> {
          file.seek(offset);
          file.write(bytes, start, length);
          return file;
        });
  }

  public void cutTo(long length) throws IOException {
    use(
        file -> {
          file.setLength(length);
          return file;
        });
  }

  /** Returns how many bytes it has read, or -1 at the end. */
  public int read(long offset, byte[] into, int start, int length) throws IOException {
    return use(
        file -> {
          file.seek(offset);
          return file.read(into, start, length);
        });
  }

  /** From this offset to the end. It need not be closed. */
  public InputStream from(long start) {
    return new InputStream() {
      private long offset = start;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] into, int at, int length) throws IOException {
        int read = PlainFile.this.read(offset, into, at, length);
        offset += Math.max(0, read);
        return read;
      }
    };
  }

  public boolean isDeleted() {
    return !path.toFile().exists();
  }

  /** Whether it is deleted, and what it held with it. */
  public boolean isLost() {
    return open == null && isDeleted();
  }

  /** In one step, so that a reader or a crash finds the old file or this one. */
  public void replace(Path other) throws IOException {
    Files.move(path, other, StandardCopyOption.ATOMIC_MOVE);
    path = other;
  }

  public void delete() throws IOException {
    close();
    Files.deleteIfExists(path);
  }

  @Override
  public void close() throws IOException {
    RandomAccessFile closing = open;
    open = null;
    if (closing != null) {
      closing.close();
    }
  }
}
