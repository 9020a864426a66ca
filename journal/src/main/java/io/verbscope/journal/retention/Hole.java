package io.verbscope.journal.retention;

import io.verbscope.events.Event;
import io.verbscope.events.EventType;

/** How many records were removed, and the times of the first and the last. */
record Hole(long records, long from, long to) {
  static final Hole NONE = new Hole(0, Long.MAX_VALUE, Long.MIN_VALUE);

  static Hole of(Event event) {
    return new Hole(1, event.time(), event.endTime());
  }

  boolean isEmpty() {
    return from > to;
  }

  Hole plus(Hole other) {
    return new Hole(records + other.records, Math.min(from, other.from), Math.max(to, other.to));
  }

  Event as(EventType type) {
    return new Event(type).reset(from, to - from);
  }
}
