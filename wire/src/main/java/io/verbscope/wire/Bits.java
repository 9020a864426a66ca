package io.verbscope.wire;

import java.util.Arrays;

/**
 * A field of a header.
 *
 * @param offset in bits from the header's start
 */
public record Bits(Header header, String name, int offset, int width, Kind kind) {
  /** How people read it. */
  public enum Kind {
    NUMBER,
    HEX,
    ADDRESS
  }

  /** For a field of up to 64 bits, in the header that begins at {@code start}. */
  public long get(byte[] frame, int start) {
    int end = offset + width;
    int first = start + offset / Byte.SIZE;
    int last = start + (end - 1) / Byte.SIZE;
    // No field of 64 bits begins within a byte, so the bytes that it touches fit in a long.
    long value = 0;
    for (int place = first; place <= last; place++) {
      value = (value << Byte.SIZE) | Byte.toUnsignedLong(frame[place]);
    }
    return (value >>> (-end & (Byte.SIZE - 1))) & (-1L >>> (Long.SIZE - width));
  }

  /** Keeps the value's low bits. */
  public void set(byte[] frame, int start, long value) {
    for (int i = 0; i < width; i++) {
      int bit = offset + width - 1 - i;
      int place = start + bit / Byte.SIZE;
      int mask = 0x80 >> (bit % Byte.SIZE);
      frame[place] = (byte) (((value >>> i) & 1) == 0 ? frame[place] & ~mask : frame[place] | mask);
    }
  }

  /** For a field of whole bytes. */
  public byte[] bytes(byte[] frame, int start) {
    return Arrays.copyOfRange(
        frame, start + offset / Byte.SIZE, start + (offset + width) / Byte.SIZE);
  }

  public void set(byte[] frame, int start, byte[] value) {
    System.arraycopy(value, 0, frame, start + offset / Byte.SIZE, width / Byte.SIZE);
  }
}
