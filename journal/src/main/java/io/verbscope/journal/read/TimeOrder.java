package io.verbscope.journal.read;

import io.verbscope.events.Event;
import io.verbscope.journal.format.DamagedDataException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Merges segments by time, holding only those that overlap the present. Records of the same time
 * keep the order in which they were written.
 */
final class TimeOrder {
  private final List<Segment> segments;
  private final Deque<Integer> unopened = new ArrayDeque<>();
  private final PriorityQueue<Cursor> open =
      new PriorityQueue<>(
          Comparator.comparingLong(Cursor::time).thenComparingInt(cursor -> cursor.segment));

  private static final class Cursor {
    final int segment;
    final List<Event> events;
    int next;

    Cursor(int segment, List<Event> events) {
      this.segment = segment;
      this.events = events;
    }

    long time() {
      return events.get(next).time();
    }
  }

  TimeOrder(List<Segment> segments) {
    this.segments = segments;
    IntStream.range(0, segments.size())
        .boxed()
        .sorted(Comparator.comparingLong(this::startOf))
        .forEachOrdered(unopened::add);
  }

  @Nullable Event peek() throws IOException {
    while (!unopened.isEmpty()
        && (open.isEmpty() || startOf(unopened.element()) <= open.element().time())) {
      load(unopened.remove());
    }
    Cursor first = open.peek();
    return first == null ? null : first.events.get(first.next);
  }

  /** Moves past the event that {@link #peek} returned. */
  void advance() {
    Cursor first = open.remove();
    if (++first.next < first.events.size()) {
      open.add(first);
    }
  }

  private long startOf(int segment) {
    return segments.get(segment).earliestTime();
  }

  private void load(int segment) throws IOException {
    List<Event> events = new ArrayList<>();
    try {
      segments.get(segment).loader().load(events);
    } catch (DamagedDataException e) {
      throw new IOException(e.getMessage(), e);
    }
    if (!events.isEmpty()) {
      events.sort(Comparator.comparingLong(Event::time));
      open.add(new Cursor(segment, events));
    }
  }
}
