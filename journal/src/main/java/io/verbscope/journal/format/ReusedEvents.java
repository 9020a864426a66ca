package io.verbscope.journal.format;

import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One instance of each type, for a thread that is done with each event before it takes the next.
 */
public final class ReusedEvents implements Function<EventType, Event> {
  private final @Nullable Event[] events = new Event[EventType.ID_LIMIT];

  @Override
  public Event apply(EventType type) {
    Event event = events[type.id()];
    if (event == null) {
      event = new Event(type);
      events[type.id()] = event;
    }
    return event;
  }
}
