package io.verbscope.agent.host;

import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import io.verbscope.events.Field;
import io.verbscope.events.catalog.ProcessEvents.GcPause;
import io.verbscope.events.catalog.ProcessEvents.OtherPause;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The JVM's pauses, from its log of safepoints. That has them all, in nanoseconds of the monotonic
 * clock. JMX has milliseconds from an origin that it does not tell, and on JDK 17 lacks G1's
 * remark.
 */
final class PauseWatch implements Watch {
  private static final long LOG_BYTES = 64 << 10;
  private static final long NOTABLE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private final JdkInternals jdk;
  private SafepointLog log;
  private long lastLogged = Long.MIN_VALUE;
  private long lastEnd = Long.MIN_VALUE;

  /** Every pause after this returns is seen. */
  PauseWatch(JdkInternals jdk) throws IOException, ReflectiveOperationException {
    this.jdk = jdk;
    log = new SafepointLog(jdk);
  }

  @Override
  public void sample(List<Event> news) throws IOException {
    report(log.newLines(), news);
    if (log.bytesRead() > LOG_BYTES) {
      try {
        // For a moment both get every line, so none is lost.
        SafepointLog full = log;
        log = new SafepointLog(jdk);
        report(full.close(), news);
      } catch (ReflectiveOperationException fault) {
        throw new IllegalStateException(fault);
      }
    }
  }

  @Override
  public void end() {
    try {
      log.close();
    } catch (IOException | ReflectiveOperationException nothingLeftToDo) {
      // The part is ending already.
    }
  }

  private void report(List<String> lines, List<Event> news) {
    for (String line : lines) {
      Safepoint pause = Safepoint.parse(line);
      if (pause == null || pause.logged() <= lastLogged) {
        continue;
      }
      lastLogged = pause.logged();
      lastEnd = pause.endAfter(lastEnd);
      if (pause.isOfCollector()) {
        news.add(eventOf(pause, GcPause.TYPE, GcPause.OPERATION, GcPause.REACHING_NS));
      } else if (pause.length() >= NOTABLE_NANOS) {
        news.add(eventOf(pause, OtherPause.TYPE, OtherPause.OPERATION, OtherPause.REACHING_NS));
      }
    }
  }

  private Event eventOf(Safepoint pause, EventType type, Field operation, Field reaching) {
    Event event = new Event(type).reset(lastEnd - pause.length(), pause.length());
    return event.set(operation, pause.operation()).set(reaching, pause.reaching());
  }
}
