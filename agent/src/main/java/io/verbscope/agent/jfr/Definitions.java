package io.verbscope.agent.jfr;

import io.verbscope.events.Event;
import io.verbscope.events.Field;
import io.verbscope.events.catalog.RecorderEvents.StackText;
import io.verbscope.events.catalog.RecorderEvents.ThreadEnded;
import io.verbscope.events.catalog.RecorderEvents.ThreadName;
import io.verbscope.journal.retention.Retention;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The names of threads and the stacks that the records to come may refer to. */
final class Definitions {
  // A record may wait in its ring while many more stacks are defined.
  private static final int MOST_STACKS = 4 * Retention.REUSED_STACKS;

  private final Map<Long, String> threadNames = new HashMap<>();
  private final NavigableMap<Long, String> stacks = new TreeMap<>();

  /** Learns from a record that defines something, and fills in any other. */
  void resolve(Event event) {
    if (event.is(ThreadName.TYPE)) {
      threadNames.put(event.threadId(), event.text(ThreadName.NAME));
    } else if (event.is(ThreadEnded.TYPE)) {
      threadNames.remove(event.threadId());
    } else if (event.is(StackText.TYPE)) {
      stacks.put(event.get(StackText.ID), event.text(StackText.FRAMES));
      if (stacks.size() > MOST_STACKS) {
        stacks.pollFirstEntry();
      }
    } else {
      event.threadName(threadNames.get(event.threadId()));
      if (event.type().isOnThread() && event.has(Field.STACK_ID)) {
        event.stack(stacks.get(event.get(Field.STACK_ID)));
      }
    }
  }
}
