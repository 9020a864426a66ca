package io.verbscope.verbs;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A port's 128-bit address. On RoCE v2 it is an IPv6 address, or an IPv4 one mapped into IPv6. */
public final class Gid {
  public static final int BYTES = 16;

  private final byte[] bytes;

  private Gid(byte[] bytes) {
    this.bytes = bytes;
  }

  public static Gid of(byte[] bytes) {
    if (bytes.length != BYTES) {
      throw new IllegalArgumentException("A GID has 16 bytes, not " + bytes.length);
    }
    return new Gid(bytes.clone());
  }

  public byte[] bytes() {
    return bytes.clone();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Gid gid && Arrays.equals(bytes, gid.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  /** As sysfs shows it: eight groups of four digits. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(":");
    for (int i = 0; i < BYTES; i += 2) {
      text.add(HexFormat.of().formatHex(bytes, i, i + 2));
    }
    return text.toString();
  }
}
