package io.verbscope.journal.write;

import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import io.verbscope.events.EventType.Kind;
import io.verbscope.events.Field;
import io.verbscope.events.catalog.RecorderEvents.ThreadName;
import io.verbscope.journal.format.DirectRecord;
import io.verbscope.journal.format.Ring;
import io.verbscope.journal.format.RingWriter;
import org.jspecify.annotations.Nullable;

/** One thread's way into the recording. Only that thread may use it. */
public final class ThreadLog {
  private static final int CALLS_BETWEEN_REQUESTS_FOR_A_RING = 64;

  private final Recorder recorder;
  private final RingPool rings;
  private final Thread thread;
  private final long threadId;
  private final Sample sample;
  private @Nullable String recordedName;
  private @Nullable RingFile dataRing;
  // The data ring, if this thread has it to itself.
  private @Nullable RingWriter own;
  // That writer's ring, one load nearer: a call's cost is mostly such chains of loads.
  private @Nullable Ring ownRing;
  private int sharedCalls;

  ThreadLog(Recorder recorder, RingPool rings, Sample sample, Thread thread) {
    this.sample = sample;
    this.recorder = recorder;
    this.rings = rings;
    this.thread = thread;
    threadId = thread.getId();
  }

  /** Writes a call of this thread. The event may be reused when this returns. */
  public void recordCall(Event event) {
    event.threadId(threadId);
    introduceThread(event.time());
    String stack = event.stack();
    if (stack != null) {
      event.set(Field.STACK_ID, recorder.idOf(stack, event.time()));
    }
    if (event.type().kind() != Kind.DATA) {
      recorder.record(event);
    } else if (event.failed() || !leavesOut(event.time(), event.duration())) {
      writeData(event);
    }
  }

  /** Counts a data-path call that succeeded, and returns true, if it is outside the sample. */
  public boolean leavesOut(long time, long duration) {
    if (sample.has(time)) {
      return false;
    }
    RingFile ring = dataRing();
    if (own != null) {
      own.leaveOut(time);
      markAfter(time + duration);
    } else {
      synchronized (ring) {
        ring.writer.leaveOut(time);
      }
    }
    return true;
  }

  /**
   * A quicker way to write a data-path call that succeeded, and is in the sample. Returns null if
   * it takes {@link #recordCall}.
   */
  public @Nullable DirectRecord beginDirect(EventType call, long time, long duration) {
    if (own == null) {
      return null;
    }
    introduceThread(time);
    markAfter(time + duration);
    return own.beginDirect(call, time, duration, threadId);
  }

  /** Writes a frequent event that is no call. */
  public void recordStream(Event event) {
    writeData(event);
  }

  /** Notes that a post begins, in case it never returns, and returns the time. */
  public long beginPost(EventType call) {
    // Getting a ring is slow once, and must not count as the call's time.
    ensureRing();
    long now = System.nanoTime();
    introduceThread(now);
    if (ownRing != null) {
      ownRing.mark(now);
      ownRing.inFlight(call.id());
    }
    return now;
  }

  /** Notes that a poll begins. Reads no clock. */
  public void beginPoll(EventType call) {
    ensureRing();
    if (ownRing != null) {
      ownRing.inFlight(call.id());
    }
  }

  /** Notes that the post or poll has returned. */
  public void end() {
    if (ownRing != null) {
      ownRing.inFlight(0);
    }
  }

  /** Null until a post or poll has begun, and while this thread shares its ring. */
  public @Nullable Ring ownRing() {
    return ownRing;
  }

  public void countEmptyPoll() {
    if (ownRing != null) {
      ownRing.countEmptyPoll();
      return;
    }
    RingFile shared = dataRing();
    synchronized (shared) {
      shared.ring.countEmptyPoll();
    }
  }

  private void writeData(Event event) {
    write(dataRing(), event);
    markAfter(event.endTime());
  }

  private void markAfter(long time) {
    if (ownRing != null) {
      ownRing.mark(time + 1);
    }
  }

  private boolean write(RingFile ring, Event event) {
    return own != null ? own.write(event) : recorder.writeShared(ring, event);
  }

  // A thread changes rings only here, between calls, so that one call's records stay together.
  private void ensureRing() {
    if (ownRing == null) {
      if (++sharedCalls % CALLS_BETWEEN_REQUESTS_FOR_A_RING == 0 && !RingPool.isVirtual(thread)) {
        dataRing = null;
      }
      dataRing();
    }
  }

  private RingFile dataRing() {
    if (dataRing == null) {
      long now = System.nanoTime();
      dataRing = rings.lease(thread);
      own = dataRing.owner == null ? null : dataRing.writer;
      ownRing = own == null ? null : dataRing.ring;
      introduceThread(now);
    }
    return dataRing;
  }

  // Thread.getName returns the same object until the thread is renamed.
  @SuppressWarnings("ReferenceEquality")
  private void introduceThread(long time) {
    String name = thread.getName();
    if (name != recordedName) {
      Event introduction = new Event(ThreadName.TYPE).reset(time, 0).set(ThreadName.NAME, name);
      introduction.threadId(threadId);
      // Some pools rename a thread for every task, so this keeps out of the control ring if it can.
      if (dataRing == null ? recorder.record(introduction) : write(dataRing, introduction)) {
        recordedName = name;
      }
    }
  }
}
