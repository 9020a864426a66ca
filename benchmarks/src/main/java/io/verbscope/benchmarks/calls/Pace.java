package io.verbscope.benchmarks.calls;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;

/** Takes steps at a steady rate: those that are due, then a short sleep. Late steps are made up. */
final class Pace {
  /** Long enough for the journal to open and the JIT to compile the drain. */
  private static final Duration WARM_UP_STAGE = Duration.ofSeconds(2);

  private static final int[] WARM_UP_DIVISORS = {200, 20, 4};
  private static final long SLEEP_NANOS = 200_000;

  private final long perSecond;
  private final LongConsumer step;
  private long nextId = Poster.FIRST_ID;

  Pace(long perSecond, LongConsumer step) {
    this.perSecond = perSecond;
    this.step = step;
  }

  void warmUp() {
    for (int divisor : WARM_UP_DIVISORS) {
      run(perSecond / divisor, WARM_UP_STAGE);
    }
  }

  void run(Duration length) {
    run(perSecond, length);
  }

  long stepsTaken() {
    return nextId - Poster.FIRST_ID;
  }

  private void run(long rate, Duration length) {
    long start = System.nanoTime();
    long first = nextId;
    long total = rate * length.toSeconds();
    while (nextId - first < total) {
      long due = Math.min(total, (long) ((System.nanoTime() - start) / 1e9 * rate));
      takeUntil(first + due);
      LockSupport.parkNanos(SLEEP_NANOS);
    }
  }

  private void takeUntil(long id) {
    while (nextId < id) {
      step.accept(nextId++);
    }
  }
}
