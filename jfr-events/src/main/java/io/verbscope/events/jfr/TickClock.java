package io.verbscope.events.jfr;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;

/**
 * Converts {@link System#nanoTime} to JFR's ticks, which on some machines count processor cycles.
 * It interpolates between the first reading of both clocks and one no older than the event.
 */
final class TickClock {
  private record Reading(long nanos, long ticks) {}

  private static final int TRIES = 3;

  private final Method counterTime;
  private final Reading first;
  private volatile Reading latest;

  TickClock() throws ReflectiveOperationException {
    counterTime = Class.forName("jdk.jfr.internal.JVM").getMethod("counterTime");
    first = read(counterTime);
    latest = first;
  }

  long ticksAt(long nanos) throws ReflectiveOperationException {
    Reading anchor = latest;
    while (nanos > anchor.nanos || anchor.nanos == first.nanos) {
      anchor = read(counterTime);
      latest = anchor;
      nanos = Math.min(nanos, anchor.nanos);
    }
    double ticksPerNano = (double) (anchor.ticks - first.ticks) / (anchor.nanos - first.nanos);
    return anchor.ticks + Math.round((nanos - anchor.nanos) * ticksPerNano);
  }

  // The quickest of a few tries is the one that the scheduler did not interrupt.
  private static Reading read(Method counterTime) throws ReflectiveOperationException {
    Reading best = new Reading(0, 0);
    long shortest = Long.MAX_VALUE;
    for (int i = 0; i < TRIES; i++) {
      long before = System.nanoTime();
      long ticks = (Long) requireNonNull(counterTime.invoke(null));
      long spent = System.nanoTime() - before;
      if (spent < shortest) {
        shortest = spent;
        best = new Reading(before + spent / 2, ticks);
      }
    }
    return best;
  }
}
