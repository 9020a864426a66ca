package io.verbscope.journal.write;

import io.verbscope.journal.format.Layout;
import io.verbscope.journal.format.Ring;
import io.verbscope.journal.format.RingWriter;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A ring mapped from its file, with its writer and, unless threads share it, its owner. */
final class RingFile {
  private static final int PAGE_BYTES = 4096;

  final Ring ring;
  final RingWriter writer;
  private final @Nullable File file;
  volatile @Nullable Thread owner;

  private RingFile(@Nullable File file, Ring ring, BooleanSupplier waitForRoom) {
    this.file = file;
    this.ring = ring;
    writer = new RingWriter(ring, waitForRoom);
  }

  static RingFile create(Path folder, int id, int bytes, BooleanSupplier waitForRoom)
      throws IOException {
    // Named only when whole, so that no reader takes a ring in the making for a damaged one.
    File draft = folder.resolve(id + Layout.DRAFT_SUFFIX).toFile();
    File file = folder.resolve(id + Layout.RING_SUFFIX).toFile();
    // An application thread may be here with its interrupt flag set, which would close the channel.
    boolean interrupted = Thread.interrupted();
    try (RandomAccessFile out = new RandomAccessFile(draft, "rw")) {
      Ring ring = Ring.format(mapTouched(out, Ring.HEADER_BYTES + bytes), id);
      Files.move(draft.toPath(), file.toPath());
      return new RingFile(file, ring, waitForRoom);
    } finally {
      draft.delete();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** A small ring for when no file can be made. What the drain does not take from it is lost. */
  static RingFile inMemory(int id, BooleanSupplier waitForRoom) {
    ByteBuffer memory = Ring.allocate(Ring.HEADER_BYTES + Ring.MIN_BYTES);
    return new RingFile(null, Ring.format(memory, id), waitForRoom);
  }

  private static ByteBuffer mapTouched(RandomAccessFile out, int size) throws IOException {
    // Real writes claim the disk blocks now: a store to a hole on a full disk would be a SIGBUS.
    byte[] zeros = new byte[Ring.MIN_BYTES];
    for (int written = 0; written < size; written += zeros.length) {
      out.write(zeros, 0, Math.min(zeros.length, size - written));
    }
    ByteBuffer memory = out.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, size);
    for (int page = 0; page < size; page += PAGE_BYTES) {
      memory.put(page, (byte) 0);
    }
    return memory;
  }

  /** The mapping stays valid, so a thread that still writes comes to no harm. */
  void delete() throws IOException {
    if (file != null) {
      Files.deleteIfExists(file.toPath());
    }
  }

  /** Gives back the space that was never used. Nothing may be written afterwards. */
  void shrink() throws IOException {
    if (file == null) {
      return;
    }
    try (RandomAccessFile out = new RandomAccessFile(file, "rw")) {
      out.setLength(ring.usedBytes());
    }
  }
}
