package io.verbscope.analyzer.input;

import io.verbscope.events.Event;

/** An event, with the process that recorded it. */
public record Sighting(Source source, Event event) implements Timed {
  @Override
  public long epochNanos() {
    return source.clock().epochNanos(event.time());
  }

  @Override
  public long steadyNanos() {
    return source.clock().steadyNanos(event.time());
  }

  @Override
  public long epochNanosAfter(long nanos) {
    return start().epochNanosAfter(nanos);
  }

  /** Whether one clock shows that this had ended when {@code other} began. */
  public boolean provablyPrecedes(Sighting other) {
    return source.sharesClockWith(other.source) && event.endTime() < other.event.time();
  }

  public Stamp start() {
    return new Stamp(source, event.time());
  }

  public Stamp end() {
    return new Stamp(source, event.endTime());
  }
}
