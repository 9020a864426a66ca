package io.verbscope.journal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.verbscope.journal.format.Layout;
import io.verbscope.journal.format.Ring;
import io.verbscope.journal.format.RingFolder;
import io.verbscope.journal.format.SmallFiles;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds memory for rings. Application threads store to them, so they are never on a disk, which may
 * fill or hang. In shared memory they outlast a crash. Where that is scarce they are private to the
 * process, since UCX needs it too.
 */
public final class RingMemory {
  // A container has 64 MB by default, and a sixth of that holds two rings.
  private static final int SHARE_OF_ALL = 6;
  private static final int ZEROS_BYTES = 64 << 10;
  private static final int PAGE_BYTES = 4096;
  private static final Set<Path> OF_THIS_PROCESS = ConcurrentHashMap.newKeySet();

  private final OwnFolder recording;
  private final Path folder;
  private volatile @Nullable RandomAccessFile lock;
  private long sharedBytes;
  private boolean hasFailed;

  RingMemory(OwnFolder recording) {
    this.recording = recording;
    folder = RingFolder.of(recording.manifest());
  }

  /** Closing any descriptor of such a folder's lock file would give up this process's lock. */
  public static boolean isOfThisProcess(Path folder) {
    return OF_THIS_PROCESS.contains(folder);
  }

  /** Null while no ring is in shared memory. */
  @Nullable Path folder() {
    return lock == null ? null : folder;
  }

  /** For one thread at a time. */
  Ring newRing(int id, int bytes) {
    int size = Ring.HEADER_BYTES + bytes;
    // An application thread may be here with its interrupt flag set, which would close a channel.
    boolean interrupted = Thread.interrupted();
    try {
      if (!hasFailed && hasRoomFor(size)) {
        return mapRing(id, size);
      }
    } catch (IOException | SecurityException unusable) {
      hasFailed = true;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    return Ring.format(PrivateMemory.allocate(size), id);
  }

  /** Says where the rings' records belong, once both folders exist. */
  void noteDestination() {
    Path destination = recording.path();
    try {
      if (lock != null && destination != null) {
        byte[] name = destination.toAbsolutePath().toString().getBytes(UTF_8);
        SmallFiles.write(folder.resolve(RingFolder.DESTINATION), name);
      }
    } catch (IOException fault) {
      // After a crash they are then read from here, until they make room.
    }
  }

  /** The mappings stay valid, so a thread that still writes comes to no harm. */
  void delete() throws IOException {
    if (lock != null) {
      SmallFiles.deleteTree(folder);
      unlock();
    }
  }

  /** Leaves the rings to whichever process next clears up. */
  void unlock() throws IOException {
    RandomAccessFile held = lock;
    if (held != null) {
      held.close();
      OF_THIS_PROCESS.remove(folder);
    }
  }

  private boolean hasRoomFor(int size) throws IOException {
    FileStore store = Files.getFileStore(RingFolder.PARENT);
    long total = store.getTotalSpace();
    return store.type().equals("tmpfs")
        && sharedBytes + size <= total / SHARE_OF_ALL
        && store.getUsableSpace() - size >= total / 2;
  }

  private Ring mapRing(int id, int size) throws IOException {
    if (lock == null) {
      makeFolder();
    }
    Path rings = folder.resolve(Layout.RINGS);
    // Named only when whole, so that no reader takes a ring in the making for a damaged one.
    Path draft = rings.resolve(id + Layout.DRAFT_SUFFIX);
    try (RandomAccessFile file = new RandomAccessFile(draft.toFile(), "rw")) {
      Ring ring = Ring.format(mapTouched(file, size), id);
      Files.move(draft, rings.resolve(id + Layout.RING_SUFFIX));
      sharedBytes += size;
      return ring;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  // The manifest comes last: a folder that has one and is not locked has been left behind.
  private void makeFolder() throws IOException {
    Files.createDirectory(folder, RecordingFolders.OWNER_ONLY);
    OF_THIS_PROCESS.add(folder);
    RandomAccessFile file = new RandomAccessFile(folder.resolve(RingFolder.LOCK).toFile(), "rw");
    lock = file;
    file.getChannel().lock();
    Files.createDirectory(folder.resolve(Layout.RINGS));
    SmallFiles.write(folder.resolve(Layout.MANIFEST), recording.manifest());
    noteDestination();
  }

  private static ByteBuffer mapTouched(RandomAccessFile file, int size) throws IOException {
    // Real writes claim the pages now: a store to a hole in a full tmpfs would be a SIGBUS.
    byte[] zeros = new byte[ZEROS_BYTES];
    for (int written = 0; written < size; written += zeros.length) {
      file.write(zeros, 0, Math.min(zeros.length, size - written));
    }
    ByteBuffer memory = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, size);
    for (int page = 0; page < size; page += PAGE_BYTES) {
      memory.put(page, (byte) 0);
    }
    return memory;
  }
}
