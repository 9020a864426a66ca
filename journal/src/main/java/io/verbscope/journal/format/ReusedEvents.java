package io.verbscope.journal.format;

import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One instance of each type, for a thread that is done with each event before it takes the next.
 */
public final class ReusedEvents implements Function<EventType, Event> {
  // Grown on demand, since every thread that makes a call has one of these.
  private @Nullable Event[] events = new Event[0];

  @Override
  public Event apply(EventType type) {
    if (type.id() >= events.length) {
      events = Arrays.copyOf(events, type.id() + 1);
    }
    Event event = events[type.id()];
    if (event == null) {
      event = new Event(type);
      events[type.id()] = event;
    }
    return event;
  }
}
