package io.verbscope.journal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import io.verbscope.events.catalog.RecorderEvents.Gap;
import java.util.function.BooleanSupplier;

/** Appends to a ring with no lock, allocation or system call. For one thread at a time. */
public final class RingWriter {
  static final String RING_FULL = "the ring was full";

  private static final byte[] RING_FULL_BYTES = RING_FULL.getBytes(UTF_8);

  private final Ring ring;
  private final BooleanSupplier waitForRoom;
  private final Event gap =
      new Event(Gap.TYPE)
          .set(Gap.RECORDS, 0)
          .set(Gap.CONTROL_PATH, false)
          .set(Gap.REASON, RING_FULL);
  private final int gapWords = RingCodec.wordsOf(gap);
  private long position;
  // Read again only when it seems to be reached, so the drain's cache line is rarely touched.
  private long limit;
  private boolean dropping;

  /** A full ring makes the writer wait while {@code waitForRoom} says so, and otherwise drop. */
  public RingWriter(Ring ring, BooleanSupplier waitForRoom) {
    this.ring = ring;
    this.waitForRoom = waitForRoom;
    position = ring.written();
  }

  public Ring ring() {
    return ring;
  }

  /** Returns false if the record was dropped, which a gap record will report. */
  public boolean write(Event event) {
    int words = RingCodec.wordsOf(event);
    if (!findRoom(dropping ? words + gapWords : words)) {
      // No loss by themselves: a call's return repeats its entry, and names and stacks are retried.
      if (!event.isEntry() && event.type().kind() != EventType.Kind.JOURNAL) {
        dropping = true;
        ring.countDrop(event.time());
      }
      return false;
    }
    reportDrops();
    append(event, words);
    return true;
  }

  /** Writes the gap record that is due, if there is room. */
  public void reportDrops() {
    if (dropping && hasRoom(gapWords) && ring.unreportedDrops(gap)) {
      append(gap.set(Gap.REASON, RING_FULL_BYTES), gapWords);
      dropping = false;
    }
  }

  private void append(Event event, int words) {
    RingCodec.write(event, ring, position, words);
    position += words;
    ring.publish(position);
  }

  private boolean findRoom(int words) {
    while (!hasRoom(words)) {
      if (words > ring.capacity() || !waitForRoom.getAsBoolean()) {
        return false;
      }
      // Parking could use up a permit that the application's own code is about to wait for.
      yieldProcessor();
    }
    return true;
  }

  @SuppressWarnings("ThreadPriorityCheck")
  private static void yieldProcessor() {
    Thread.yield();
  }

  private boolean hasRoom(int words) {
    if (position + words > limit) {
      limit = ring.drained() + ring.capacity();
    }
    return position + words <= limit;
  }
}
