package io.verbscope.wire.file;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A capture's bytes, with a count of them for messages. */
final class Source {
  /** Four times the largest snap length that tools offer. */
  static final int MOST_FRAME_BYTES = 1 << 20;

  private final InputStream in;
  private long offset;
  ByteOrder order = ByteOrder.BIG_ENDIAN;

  Source(InputStream in) {
    this.in = in;
  }

  long offset() {
    return offset;
  }

  /** Null if the file ends just here. */
  @Nullable ByteBuffer readUnlessAtEnd(int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    offset += bytes.length;
    if (bytes.length == 0 && length > 0) {
      return null;
    }
    if (bytes.length < length) {
      throw new EOFException();
    }
    return ByteBuffer.wrap(bytes).order(order);
  }

  ByteBuffer read(int length) throws IOException {
    ByteBuffer bytes = readUnlessAtEnd(length);
    if (bytes == null) {
      throw new EOFException();
    }
    return bytes;
  }

  /** Reads into what remains of a buffer on the heap. */
  void fill(ByteBuffer bytes) throws IOException {
    int read =
        in.readNBytes(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
    offset += read;
    if (read < bytes.remaining()) {
      throw new EOFException();
    }
  }

  /**
   * Refuses a length, which the file has at {@code offset}, before anything is read on its word.
   */
  static int checked(String what, int length, int least, int most, long offset)
      throws CaptureFormatException {
    if (length < least || length > most) {
      throw new CaptureFormatException(
          "damaged: "
              + what
              + " at offset "
              + offset
              + " claims "
              + Integer.toUnsignedString(length)
              + " bytes, and "
              + least
              + " to "
              + most
              + " are possible");
    }
    return length;
  }

  static void checkVersion(String format, int major, int minor, int latestMajor)
      throws CaptureFormatException {
    if (major > latestMajor) {
      throw new CaptureFormatException(
          "is a "
              + format
              + " file of version "
              + major
              + "."
              + minor
              + ", and this verbscope reads up to version "
              + latestMajor);
    }
  }
}
