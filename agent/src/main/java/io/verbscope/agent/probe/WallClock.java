package io.verbscope.agent.probe;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Relates {@link System#nanoTime} to the time of day. */
public final class WallClock {
  private static final int TRIES = 8;

  private WallClock() {}

  /** What to add to a monotonic time to get nanoseconds since 1970, as the clocks stand now. */
  public static long epochOffset() {
    long offset = 0;
    long shortest = Long.MAX_VALUE;
    for (int i = 0; i < TRIES; i++) {
      long before = System.nanoTime();
      Instant now = Instant.now();
      long spent = System.nanoTime() - before;
      if (spent < shortest) {
        shortest = spent;
        offset = Instant.EPOCH.until(now, ChronoUnit.NANOS) - (before + spent / 2);
      }
    }
    return offset;
  }
}
