package io.verbscope.verbs;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbscope.verbs.internal.IbvWc;
import io.verbscope.verbs.internal.Member;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** A reusable buffer that {@link CompletionQueue#poll} fills: an array of {@code struct ibv_wc}. */
public final class Completions {
  private static final CompletionStatus[] STATUSES = CompletionStatus.values();
  private static final CompletionOpcode[] OPCODES = CompletionOpcode.values();

  private final MemorySegment memory;
  private final int capacity;
  private int count;

  public Completions(int capacity) {
    this.capacity = Constants.inRange("capacity", capacity, 1, 1 << 20);
    memory = IbvWc.STRUCT.allocate(Arena.ofAuto(), capacity);
  }

  public int capacity() {
    return capacity;
  }

  /** How many the last poll gave. */
  public int count() {
    return count;
  }

  /** The {@link WorkRequest#id} of the request. */
  public long id(int index) {
    return memory.get(JAVA_LONG, offsetOf(index, IbvWc.WR_ID));
  }

  public CompletionStatus status(int index) {
    return Constants.of(STATUSES, intAt(index, IbvWc.STATUS));
  }

  public int queuePairNumber(int index) {
    return intAt(index, IbvWc.QP_NUM);
  }

  public int vendorError(int index) {
    return intAt(index, IbvWc.VENDOR_ERR);
  }

  /**
   * What completed.
   *
   * @throws IllegalStateException if it failed, since the device then leaves this undefined
   */
  public CompletionOpcode opcode(int index) {
    checkSuccess(index);
    return Constants.of(OPCODES, intAt(index, IbvWc.OPCODE));
  }

  /**
   * The bytes received or read.
   *
   * @throws IllegalStateException if it failed, since the device then leaves this undefined
   */
  public long length(int index) {
    checkSuccess(index);
    return Integer.toUnsignedLong(intAt(index, IbvWc.BYTE_LEN));
  }

  long address() {
    return memory.address();
  }

  void count(int polled) {
    count = polled;
  }

  private void checkSuccess(int index) {
    if (status(index) != CompletionStatus.SUCCESS) {
      throw new IllegalStateException(
          "A completion with status " + status(index) + " has no opcode or length");
    }
  }

  private int intAt(int index, Member member) {
    return memory.get(JAVA_INT, offsetOf(index, member));
  }

  private long offsetOf(int index, Member member) {
    return (long) Objects.checkIndex(index, count) * IbvWc.STRUCT.size() + member.offset();
  }
}
