package io.verbscope.journal.write;

import io.verbscope.events.Event;
import io.verbscope.events.catalog.RecorderEvents.StackText;
import io.verbscope.journal.retention.Retention;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiPredicate;

/** Gives each stack a number, and writes its text once for all threads. */
final class StackIds {
  private record Written(long id, long time) {}

  private final BiPredicate<Event, Priority> controlRing;
  private final Map<String, Written> known = new HashMap<>();
  private long latestId;

  StackIds(BiPredicate<Event, Priority> controlRing) {
    this.controlRing = controlRing;
  }

  synchronized long idOf(String stack, long time, Priority priority) {
    Written written = known.get(stack);
    // A stack is defined no later than its first use.
    if (written != null
        && written.time <= time
        && written.id > latestId - Retention.REUSED_STACKS) {
      return written.id;
    }
    long id = ++latestId;
    Event text = new Event(StackText.TYPE).reset(time, 0);
    if (controlRing.test(text.set(StackText.ID, id).set(StackText.FRAMES, stack), priority)) {
      if (known.size() == Retention.REUSED_STACKS) {
        known.clear();
      }
      known.put(stack, new Written(id, time));
    }
    return id;
  }
}
