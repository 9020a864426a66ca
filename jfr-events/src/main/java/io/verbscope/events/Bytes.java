package io.verbscope.events;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** A growing buffer, which unlike the JDK's takes no lock for each byte. */
public final class Bytes {
  private byte[] buffer = new byte[64];
  private int size;

  public int size() {
    return size;
  }

  public void clear() {
    size = 0;
  }

  public void add(int value) {
    makeRoom(1);
    buffer[size++] = (byte) value;
  }

  public void add(byte[] values) {
    add(values, values.length);
  }

  public void add(Bytes other) {
    add(other.buffer, other.size);
  }

  public void writeTo(OutputStream out) throws IOException {
    out.write(buffer, 0, size);
  }

  private void add(byte[] values, int length) {
    makeRoom(length);
    System.arraycopy(values, 0, buffer, size, length);
    size += length;
  }

  private void makeRoom(int more) {
    if (size + more > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.max(size + more, 2 * buffer.length));
    }
  }
}
