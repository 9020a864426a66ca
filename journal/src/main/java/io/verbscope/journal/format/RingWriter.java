package io.verbscope.journal.format;

import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Appends to a ring with no lock, allocation or system call. For one thread at a time. */
public final class RingWriter {
  // More than either kind of gap takes.
  private static final int GAP_WORDS = 16;

  private final Ring ring;
  private final BooleanSupplier waitForRoom;
  private final ReusedEvents gaps = new ReusedEvents();
  private final DirectRecord direct;
  private long position;
  // Read again only when it seems to be reached, so the drain's cache line is rarely touched.
  private long limit;
  private boolean dropping;

  /** A full ring makes the writer wait while {@code waitForRoom} says so, and otherwise drop. */
  public RingWriter(Ring ring, BooleanSupplier waitForRoom) {
    this.ring = ring;
    this.waitForRoom = waitForRoom;
    direct = new DirectRecord(this, ring);
    position = ring.written();
  }

  public Ring ring() {
    return ring;
  }

  /** Returns false if the record was dropped, which a gap record will report. */
  public boolean write(Event event) {
    int words = RingCodec.wordsOf(event);
    if (!findRoom(dropping ? words + GAP_WORDS : words)) {
      // No loss by themselves: a call's return repeats its entry, and names and stacks are retried.
      if (!event.isEntry() && event.type().kind() != EventType.Kind.JOURNAL) {
        dropping = true;
        ring.countDrop(event.time(), false);
      }
      return false;
    }
    reportDrops();
    append(event, words);
    return true;
  }

  /** Returns null if the ring is near its end or full, or owes a gap: then use {@link #write}. */
  public @Nullable DirectRecord beginDirect(
      EventType type, long time, long duration, long threadId) {
    boolean nearEnd = ring.slotOf(position) + DirectRecord.MOST_WORDS > ring.capacity();
    if (dropping || nearEnd || !hasRoom(DirectRecord.MOST_WORDS)) {
      return null;
    }
    return direct.begin(position, type, time, duration, threadId);
  }

  /** Only counts a record. */
  public void leaveOut(long time) {
    dropping = true;
    ring.countDrop(time, true);
  }

  /** Writes the gap record that is due, if there is room. */
  public void reportDrops() {
    Event gap = dropping && hasRoom(GAP_WORDS) ? ring.unreportedDrops(gaps) : null;
    if (gap != null) {
      append(gap, RingCodec.wordsOf(gap));
      dropping = false;
    }
  }

  private void append(Event event, int words) {
    RingCodec.write(event, ring, position, words);
    advance(words);
  }

  void advance(int words) {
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
