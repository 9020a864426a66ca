package io.verbscope.agent.probe;

import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import io.verbscope.journal.format.ReusedEvents;
import io.verbscope.journal.write.ThreadLog;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One application thread: the call that it is making, and what it reuses from call to call. */
public final class Caller {
  // A loop that retries a full queue, or a flush of thousands, must not pay for a stack each time.
  private static final int ROUTINE_STACKS_PER_SECOND = 16;
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

  private final Session session;
  private final ThreadLog log;
  private final ReusedEvents events = new ReusedEvents();
  private final Queue<Object> jfrEvents = new ArrayDeque<>();
  private final long[] arguments = new long[5];
  private int verb;
  private long start;
  private long kept;
  private long stackWindowStart;
  private int stacksInWindow;

  Caller(Session session) {
    this.session = session;
    log = session.recorder().newThreadLog();
  }

  /** The C function's argument at this place, from 0. */
  public long argument(int index) {
    return arguments[index];
  }

  public ThreadLog log() {
    return log;
  }

  /** This thread's one event of the type, as it was last left. */
  public Event event(EventType type) {
    return events.apply(type);
  }

  /** Keeps the call's start, and one value that may no longer be readable after it. */
  public void remember(long start, long value) {
    this.start = start;
    kept = value;
  }

  public long start() {
    return start;
  }

  public long remembered() {
    return kept;
  }

  public String stack() {
    return Stacks.current();
  }

  /** Records a data-path failure. A routine one has a stack only while they are few. */
  public void recordFailure(Event event, boolean routine) {
    event.flags(Event.FAILED);
    if (event.time() - stackWindowStart > SECOND) {
      stackWindowStart = event.time();
      stacksInWindow = 0;
    }
    if (!routine || stacksInWindow++ < ROUTINE_STACKS_PER_SECOND) {
      event.stack(stack());
    }
    recordWithJfr(event);
  }

  /** Records a call whose JFR event this thread commits. */
  public void recordWithJfr(Event event) {
    log.recordCall(event);
    Object jfrEvent = session.jfrEventOf(event);
    if (jfrEvent != null) {
      jfrEvents.add(jfrEvent);
    }
  }

  void begin(int verb, long a, long b, long c, long d, long e) {
    this.verb = verb;
    arguments[0] = a;
    arguments[1] = b;
    arguments[2] = c;
    arguments[3] = d;
    arguments[4] = e;
  }

  int verb() {
    return verb;
  }

  @Nullable Object nextJfrEvent() {
    return jfrEvents.poll();
  }
}
