package io.verbscope.analyzer.packets;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows of up to 64 numbers, too many for memory. They wait in a temporary file, in blocks that can
 * be read in any order. A row is stored as its differences from the one before.
 */
final class RowFile implements Closeable {
  private static final int BLOCK_ROWS = 64;
  private static final int LONGEST_NUMBER_BYTES = 10;

  private final int width;
  private final ByteBuffer buffer;
  private final List<long[]> latest = new ArrayList<>();
  private @Nullable FileChannel file;
  // Where each block starts, and the last ends.
  private long[] offsets = new long[2];
  private int stored;

  RowFile(int width) {
    this.width = width;
    buffer = ByteBuffer.allocate(BLOCK_ROWS * (width + 1) * LONGEST_NUMBER_BYTES);
  }

  void add(long[] row) throws IOException {
    if (latest.size() == BLOCK_ROWS) {
      endBlock();
    }
    latest.add(row);
  }

  /** The next row will be the first of a block. */
  void endBlock() throws IOException {
    if (latest.isEmpty()) {
      return;
    }
    buffer.clear();
    long[] before = new long[width];
    for (long[] row : latest) {
      putDifferences(before, row);
      before = row;
    }
    write(buffer.flip());
    latest.clear();
  }

  int blocks() {
    return stored + (latest.isEmpty() ? 0 : 1);
  }

  List<long[]> block(int index) throws IOException {
    if (index == stored || file == null) {
      return List.copyOf(latest);
    }
    buffer.clear().limit((int) (offsets[index + 1] - offsets[index]));
    while (buffer.hasRemaining()) {
      if (file.read(buffer, offsets[index] + buffer.position()) < 0) {
        throw new EOFException("a temporary file was cut short");
      }
    }
    buffer.flip();
    List<long[]> rows = new ArrayList<>(BLOCK_ROWS);
    long[] row = new long[width];
    while (buffer.hasRemaining()) {
      row = row.clone();
      for (long changed = getNumber(); changed != 0; changed &= changed - 1) {
        row[Long.numberOfTrailingZeros(changed)] += getNumber();
      }
      rows.add(row);
    }
    return rows;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }

  private void write(ByteBuffer block) throws IOException {
    try {
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile("verbscope-", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      while (block.hasRemaining()) {
        file.write(block);
      }
    } catch (IOException e) {
      throw new IOException(
          "no temporary file can be written in "
              + System.getProperty("java.io.tmpdir")
              + "; name another folder with VERBSCOPE_OPTS=-Djava.io.tmpdir=DIR",
          e);
    }
    if (++stored == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * stored);
    }
    offsets[stored] = offsets[stored - 1] + block.limit();
  }

  private void putDifferences(long[] before, long[] row) {
    long changed = 0;
    for (int column = 0; column < width; column++) {
      changed |= row[column] == before[column] ? 0 : 1L << column;
    }
    putNumber(changed);
    for (int column = 0; column < width; column++) {
      if (row[column] != before[column]) {
        putNumber(row[column] - before[column]);
      }
    }
  }

  // Seven bits to a byte, with the sign in the lowest bit.
  private void putNumber(long number) {
    long rest = (number << 1) ^ (number >> 63);
    for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
      buffer.put((byte) (rest | 0x80));
    }
    buffer.put((byte) rest);
  }

  private long getNumber() {
    long bits = 0;
    byte next = -1;
    for (int shift = 0; next < 0; shift += 7) {
      next = buffer.get();
      bits |= (next & 0x7fL) << shift;
    }
    return (bits >>> 1) ^ -(bits & 1);
  }
}
