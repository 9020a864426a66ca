package io.verbscope.analyzer.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.verbscope.events.Bytes;
import java.io.IOException;
import java.io.OutputStream;

/** A message of Protocol Buffers. Their own library makes JDK 25 warn of {@code Unsafe}. */
final class Protobuf {
  private static final int VARINT = 0;
  private static final int FIXED_64 = 1;
  private static final int WITH_LENGTH = 2;

  private final Bytes bytes = new Bytes();

  Protobuf number(int field, long value) {
    tag(field, VARINT);
    varint(value);
    return this;
  }

  Protobuf fixed64(int field, long value) {
    tag(field, FIXED_64);
    for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
      bytes.add((int) (value >>> shift));
    }
    return this;
  }

  Protobuf text(int field, String value) {
    byte[] encoded = value.getBytes(UTF_8);
    tag(field, WITH_LENGTH);
    varint(encoded.length);
    bytes.add(encoded);
    return this;
  }

  Protobuf message(int field, Protobuf message) {
    tag(field, WITH_LENGTH);
    varint(message.bytes.size());
    bytes.add(message.bytes);
    return this;
  }

  boolean isEmpty() {
    return bytes.size() == 0;
  }

  Protobuf clear() {
    bytes.clear();
    return this;
  }

  void writeTo(OutputStream out) throws IOException {
    bytes.writeTo(out);
  }

  private void tag(int field, int wireType) {
    varint((long) field << 3 | wireType);
  }

  private void varint(long value) {
    long rest = value;
    for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
      bytes.add((int) rest | 0x80);
    }
    bytes.add((int) rest);
  }
}
