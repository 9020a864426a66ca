package io.verbscope.journal.format;

import io.verbscope.events.EventType;
import io.verbscope.events.Field;
import io.verbscope.events.NumberFields;
import java.nio.LongBuffer;

/**
 * A record of numbers that is written straight into its ring, in {@link RingCodec}'s form. Given
 * constant fields, the JIT makes of it little more than a store for each.
 */
public final class DirectRecord implements NumberFields {
  static final int MOST_WORDS = RingCodec.FIXED_WORDS + Long.SIZE;

  private final RingWriter writer;
  private final LongBuffer slots;
  private int typeId;
  private int firstSlot;
  private int words;
  private long present;
  private long check;

  DirectRecord(RingWriter writer, Ring ring) {
    this.writer = writer;
    slots = ring.slots();
  }

  /** There is room for {@link #MOST_WORDS} before the ring's end. */
  DirectRecord begin(long position, EventType type, long time, long duration, long threadId) {
    typeId = type.id();
    firstSlot = writer.ring().slotOf(position);
    words = 1;
    present = 0;
    check = position;
    put(time);
    put(duration);
    put(threadId);
    // The bits of the fields are known only at the end.
    put(0);
    return this;
  }

  /** Fields must be set in the order of their declaration. */
  @Override
  public DirectRecord set(Field field, long value) {
    if (present >>> field.index() != 0) {
      throw new IllegalArgumentException(field.name() + " is set out of order");
    }
    present |= field.bit();
    put(value);
    return this;
  }

  public void publish() {
    slots.put(firstSlot + RingCodec.PRESENT_WORD, present);
    long whole = RingCodec.mixEarlier(check, present, words - RingCodec.FIXED_WORDS);
    slots.put(firstSlot, RingCodec.header(whole, RingCodec.shapeOf(words, typeId, 0)));
    writer.advance(words);
  }

  /** In words. */
  public int length() {
    return words;
  }

  /** Once it is published, puts it where {@link RingCodec#pack} would. */
  public void copyTo(long[] circle, long start) {
    for (int i = 0; i < words; i++) {
      circle[((int) start + i) & (circle.length - 1)] = slots.get(firstSlot + i);
    }
  }

  private void put(long word) {
    slots.put(firstSlot + words++, word);
    check = RingCodec.mix(check, word);
  }
}
