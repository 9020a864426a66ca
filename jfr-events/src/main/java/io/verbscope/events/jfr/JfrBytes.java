package io.verbscope.events.jfr;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.verbscope.events.Bytes;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Values as a JFR file encodes them. */
final class JfrBytes {
  private static final int NULL_TEXT = 0;
  private static final int UTF8_TEXT = 3;

  private final Bytes bytes = new Bytes();

  /** Seven bits a byte, low ones first; but a ninth byte has all its eight. */
  JfrBytes number(long value) {
    long rest = value;
    for (int i = 0; i < Long.BYTES && (rest & ~0x7fL) != 0; i++) {
      bytes.add((int) rest | 0x80);
      rest >>>= 7;
    }
    bytes.add((int) rest);
    return this;
  }

  JfrBytes truth(boolean value) {
    return number(value ? 1 : 0);
  }

  JfrBytes text(@Nullable String value) {
    if (value == null) {
      return number(NULL_TEXT);
    }
    byte[] encoded = value.getBytes(UTF_8);
    number(UTF8_TEXT).number(encoded.length).bytes.add(encoded);
    return this;
  }

  JfrBytes add(JfrBytes other) {
    bytes.add(other.bytes);
    return this;
  }

  /** An event begins with its size, which counts itself. */
  JfrBytes event(JfrBytes body) {
    int sizeBytes = 1;
    while (body.size() + sizeBytes >= 1L << (7 * sizeBytes)) {
      sizeBytes++;
    }
    return number((long) body.size() + sizeBytes).add(body);
  }

  int size() {
    return bytes.size();
  }

  JfrBytes clear() {
    bytes.clear();
    return this;
  }

  void writeTo(OutputStream out) throws IOException {
    bytes.writeTo(out);
  }
}
