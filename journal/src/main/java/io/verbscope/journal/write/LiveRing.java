package io.verbscope.journal.write;

import io.verbscope.events.Event;
import io.verbscope.journal.format.Ring;
import io.verbscope.journal.format.RingWriter;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A ring that is being written: by the thread that owns it, or else by any under its lock. */
final class LiveRing {
  final Ring ring;
  final RingWriter writer;
  volatile @Nullable Thread owner;

  private final SpinLock lock = new SpinLock();
  private final BooleanSupplier waitForRoom;

  LiveRing(Ring ring, BooleanSupplier waitForRoom) {
    this.ring = ring;
    this.waitForRoom = waitForRoom;
    writer = new RingWriter(ring);
  }

  /** Returns false if it would not leave so many words free, and is not to wait for that. */
  @SuppressWarnings("ThreadPriorityCheck")
  boolean offer(Event event, int wordsLeftFree) {
    while (!offerOnce(event, wordsLeftFree)) {
      if (!waitForRoom.getAsBoolean()) {
        return false;
      }
      // Parking could use up a permit that the application's own code is about to wait for.
      Thread.yield();
    }
    return true;
  }

  boolean offerOnce(Event event, int wordsLeftFree) {
    if (owner != null) {
      return writer.offer(event, wordsLeftFree);
    }
    lock.lock();
    try {
      return writer.offer(event, wordsLeftFree);
    } finally {
      lock.held = false;
    }
  }

  void drop(Event event) {
    lock.lock();
    try {
      writer.drop(event);
    } finally {
      lock.held = false;
    }
  }

  void leaveOut(long time) {
    lock.lock();
    try {
      writer.leaveOut(time);
    } finally {
      lock.held = false;
    }
  }

  void countEmptyPoll() {
    lock.lock();
    try {
      ring.countEmptyPoll();
    } finally {
      lock.held = false;
    }
  }
}
