package io.verbscope.analyzer.input.jfr;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Checks the two numbers by which the JDK's reader moves through a chunk: each event's size, and
 * each checkpoint's distance to the one before. With a wrong sign, either leads it round for ever.
 */
final class Framing {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final long CHECKPOINT = 1;
  private static final int SEVEN_BIT_BYTES = 8;

  private final InputStream in;
  private long position;

  private Framing(InputStream in) {
    this.in = in;
  }

  static void check(Path file, Chunks chunks) throws IOException {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES)) {
      Framing framing = new Framing(in);
      for (Chunks.Chunk chunk : chunks.all()) {
        long end = framing.position + chunk.bytes();
        framing.skipTo(framing.position + Chunks.HEADER_BYTES);
        while (framing.position < end) {
          framing.checkEvent(end);
        }
      }
    }
  }

  private void checkEvent(long chunkEnd) throws IOException {
    long start = position;
    long size = number();
    boolean leadsBack = number() != CHECKPOINT || distanceToEarlierCheckpoint() <= 0;
    if (!leadsBack || size < position - start || size > chunkEnd - start) {
      throw new IOException("the event at offset " + start + " has an impossible size or link");
    }
    skipTo(start + size);
  }

  // It follows the checkpoint's time and duration.
  private long distanceToEarlierCheckpoint() throws IOException {
    number();
    number();
    return number();
  }

  // As LEB128, except that a ninth byte has eight bits.
  private long number() throws IOException {
    long value = 0;
    for (int i = 0; i < SEVEN_BIT_BYTES; i++) {
      long next = nextByte();
      value |= (next & 0x7f) << (7 * i);
      if (next < 0x80) {
        return value;
      }
    }
    return value | (nextByte() << (7 * SEVEN_BIT_BYTES));
  }

  private long nextByte() throws IOException {
    int next = in.read();
    if (next < 0) {
      throw new EOFException("an event goes past the end");
    }
    position++;
    return next;
  }

  private void skipTo(long target) throws IOException {
    in.skipNBytes(target - position);
    position = target;
  }
}
