package io.verbscope.journal.write;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Whether the drain gets on, so that nobody waits for one that does not. */
final class Headway {
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);
  // Loading Chronicle takes a second, and far longer on a starved or emulated processor.
  private static final long OPENING_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(45);
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  // In a longer time between two looks, the whole process may have stood still.
  private static final long LONGEST_STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final Consumer<Throwable> onFault;
  private volatile long batches;
  private volatile boolean blocked;
  private volatile boolean closing;
  private long batchesSeen;
  private long lastLook;
  private long stalledNanos;

  Headway(Consumer<Throwable> onFault) {
    this.onFault = onFault;
  }

  /** For the drain's thread alone. */
  @SuppressWarnings("NonAtomicVolatileUpdate")
  void wroteBatch() {
    batches++;
    blocked = false;
  }

  /** Returns when the drain should try again, or throws once the recording is to end. */
  void awaitRetry(IOException fault) throws IOException {
    if (closing) {
      throw fault;
    }
    if (!blocked) {
      blocked = true;
      onFault.accept(fault);
    }
    Thread.interrupted();
    LockSupport.parkNanos(RETRY_NANOS);
  }

  void close() {
    closing = true;
  }

  boolean isClosing() {
    return closing;
  }

  boolean isBlocked() {
    return blocked;
  }

  long patienceNanos() {
    return batches == 0 ? OPENING_PATIENCE_NANOS : PATIENCE_NANOS;
  }

  /** For a thread that has found its ring full. */
  synchronized boolean isLacking() {
    long now = System.nanoTime();
    boolean wasStalled = stalledNanos > patienceNanos();
    boolean hasMoved = batches != batchesSeen || blocked;
    stalledNanos = hasMoved ? 0 : stalledNanos + Math.min(now - lastLook, LONGEST_STEP_NANOS);
    batchesSeen = batches;
    lastLook = now;
    boolean isStalled = stalledNanos > patienceNanos();
    if (isStalled && !wasStalled) {
      onFault.accept(
          new Setback(
              "the drain has stalled, so what does not fit in the rings is only counted", null));
    }
    return blocked || isStalled;
  }
}
