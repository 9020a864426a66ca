package io.verbscope.journal.write;

import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import io.verbscope.events.catalog.RecorderEvents.ProcessExit;
import io.verbscope.journal.format.DamagedDataException;
import io.verbscope.journal.retention.Retention;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs the drain, and lets other threads wait for it for a bounded time. */
final class DrainThread {
  private static final long BUSY_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
  private static final long IDLE_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long TIDY_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final double NO_PAUSE_ABOVE = 1.0 / 16;

  private final OwnFolder folder;
  private final Supplier<Retention> newRetention;
  private final Headway headway;
  private final RingPool rings;
  private final Map<Long, Thread> threads;
  private final Consumer<Event> listener;
  private final Consumer<Throwable> onFault;
  private final Thread thread = new Thread(null, this::run, "verbscope-drain", 0, false);
  private final AtomicLong passesAsked = new AtomicLong();
  private long passesServed;
  private volatile EventType ending = ProcessExit.TYPE;
  private volatile boolean finished;
  private volatile boolean stopped;

  DrainThread(
      OwnFolder folder,
      Supplier<Retention> newRetention,
      RingPool rings,
      Map<Long, Thread> threads,
      Consumer<Event> listener,
      Consumer<Throwable> onFault) {
    this.folder = folder;
    this.newRetention = newRetention;
    headway = new Headway(onFault);
    this.rings = rings;
    this.threads = threads;
    this.listener = listener;
    this.onFault = onFault;
  }

  void start() {
    thread.setDaemon(true);
    thread.setContextClassLoader(DrainThread.class.getClassLoader());
    thread.start();
  }

  boolean isStopped() {
    return stopped;
  }

  /** Whether a thread that has found its ring full can hope for room. */
  boolean getsOn() {
    return !stopped && !headway.isLacking();
  }

  /** Waits until what is in the rings now has been drained. */
  void flush() {
    if (!headway.isBlocked()) {
      await(passesAsked.incrementAndGet());
    }
  }

  /** Returns whether the journal has everything, this last record included. */
  boolean close(EventType lastRecord) {
    ending = lastRecord;
    headway.close();
    await(Long.MAX_VALUE);
    return finished;
  }

  private synchronized void await(long pass) {
    LockSupport.unpark(thread);
    long deadline = System.nanoTime() + headway.patienceNanos();
    // A thread that calls System.exit may have been interrupted before.
    boolean interrupted = false;
    while (!stopped && passesServed < pass && deadline - System.nanoTime() > 0) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void served(long pass) {
    passesServed = pass;
    notifyAll();
  }

  private void run() {
    try (Retention retention = newRetention.get();
        Journal journal = new Journal(folder, onFault)) {
      Drain drain = new Drain(rings, folder, journal, retention, headway, listener);
      drainUntilClosed(drain);
      drain.finish(ending);
      finished = true;
    } catch (Throwable fault) {
      if (!headway.isBlocked()) {
        onFault.accept(fault);
      }
    } finally {
      stopped = true;
      threads.clear();
      served(Long.MAX_VALUE);
    }
  }

  private void drainUntilClosed(Drain drain) throws DamagedDataException, IOException {
    long lastRecord = System.nanoTime();
    long lastTidy = lastRecord;
    long lastAsked = 0;
    while (!headway.isClosing()) {
      long asked = passesAsked.get();
      long now = System.nanoTime();
      boolean tidy = asked != lastAsked || now - lastTidy >= TIDY_NANOS;
      // Found before the pass, so that none of their records is left when they are forgotten.
      List<Long> ended = tidy ? endedThreads() : List.of();
      double fullest = drain.pass();
      if (tidy) {
        drain.tidy(ended);
        ended.forEach(threads::remove);
        lastTidy = now;
        lastAsked = asked;
        served(asked);
      }
      if (fullest > 0) {
        lastRecord = now;
      }
      if (fullest < NO_PAUSE_ABOVE) {
        // An application that interrupts every thread must not make this one spin or lose its file.
        Thread.interrupted();
        LockSupport.parkNanos(now - lastRecord < TIDY_NANOS ? BUSY_PAUSE_NANOS : IDLE_PAUSE_NANOS);
        Thread.interrupted();
      }
    }
  }

  private List<Long> endedThreads() {
    List<Long> ended = new ArrayList<>();
    for (Map.Entry<Long, Thread> known : threads.entrySet()) {
      if (!known.getValue().isAlive()) {
        ended.add(known.getKey());
      }
    }
    return ended;
  }
}
