package io.verbscope.verbs.internal;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A C struct's tag and size. */
public record Struct(String name, int size, Sizing sizing) {
  /** What the size must be for the binding to be right. */
  public enum Sizing {
    /** Exactly the header's. */
    EXACT,
    /** At most the header's: the library is told the size, and later headers add to the end. */
    PASSED_ALONG
  }

  Struct(String name, int size) {
    this(name, size, Sizing.EXACT);
  }

  /** Zeroed memory for {@code count} of them. */
  public MemorySegment allocate(Arena arena, int count) {
    return arena.allocate((long) size * count, Long.BYTES);
  }

  /** The address of a zeroed one. */
  public long allocate(Arena arena) {
    return allocate(arena, 1).address();
  }
}
