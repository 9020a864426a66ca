package io.verbscope.journal.write;

import io.verbscope.events.Event;
import io.verbscope.events.EventType.Kind;
import io.verbscope.events.catalog.HostEvents.HostGap;
import io.verbscope.journal.format.Layout;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The host's records on their way to the drain. While that cannot write, they wait here. */
final class HostQueue {
  private static final int MOST_SAMPLES = 5_000;
  // Changes of tables are said only once.
  private static final int MOST_WITH_NOTICES = 15_000;

  private final List<Event> waiting = new ArrayList<>();
  private @Nullable Event gap;

  synchronized void add(List<Event> events) {
    for (Event event : events) {
      boolean isSample = event.type().kind() != Kind.NOTICE;
      if (waiting.size() < (isSample ? MOST_SAMPLES : MOST_WITH_NOTICES)) {
        waiting.add(event);
      } else {
        if (gap == null) {
          gap = new Event(HostGap.TYPE).reset(event.time(), 0).set(HostGap.ENDED, false);
          gap.set(HostGap.REASON, Layout.HOST + " could not be written");
        }
        gap.duration(Math.max(gap.duration(), event.endTime() - gap.time()));
      }
    }
  }

  /** They stay here until they are {@link #remove}d. */
  synchronized List<Event> peek() {
    if (gap != null && waiting.size() < MOST_SAMPLES) {
      waiting.add(gap);
      gap = null;
    }
    return List.copyOf(waiting);
  }

  synchronized void remove(int count) {
    waiting.subList(0, count).clear();
  }

  synchronized boolean isEmpty() {
    return waiting.isEmpty() && gap == null;
  }
}
