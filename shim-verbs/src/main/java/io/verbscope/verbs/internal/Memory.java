package io.verbscope.verbs.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/** Native memory by address. Nothing here is checked: the caller knows that the address is live. */
public final class Memory {
  static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  public static final int POINTER_BYTES = Long.BYTES;

  private Memory() {}

  public static long pointerAt(long address) {
    return ALL.get(ValueLayout.JAVA_LONG_UNALIGNED, address);
  }

  /** Reads a NULL-terminated array of pointers. */
  public static List<Long> pointersAt(long address) {
    List<Long> pointers = new ArrayList<>();
    for (long entry = address; pointerAt(entry) != 0; entry += POINTER_BYTES) {
      pointers.add(pointerAt(entry));
    }
    return pointers;
  }

  public static int intAt(long address) {
    return ALL.get(ValueLayout.JAVA_INT_UNALIGNED, address);
  }

  /** Reads a {@code __be16}. */
  public static int bigEndian16At(long address) {
    return Byte.toUnsignedInt(ALL.get(JAVA_BYTE, address)) << 8
        | Byte.toUnsignedInt(ALL.get(JAVA_BYTE, address + 1));
  }

  public static void copy(long address, byte[] into, int length) {
    MemorySegment.copy(ALL, JAVA_BYTE, address, into, 0, length);
  }
}
