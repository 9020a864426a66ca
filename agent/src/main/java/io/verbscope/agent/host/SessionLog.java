package io.verbscope.agent.host;

import io.verbscope.agent.probe.Session;
import io.verbscope.agent.probe.Warnings;
import io.verbscope.events.Event;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** The log of a real recording. */
final class SessionLog implements HostLog {
  private final Session session;
  private final AtomicBoolean warned = new AtomicBoolean();
  private volatile boolean closed;

  SessionLog(Session session) {
    this.session = session;
  }

  @Override
  public boolean record(List<Event> events) {
    if (!closed && !events.isEmpty()) {
      session.recordHost(events);
    }
    return !closed;
  }

  @Override
  public void partOff(String part, Throwable fault) {
    // One cause, such as a security manager, may end every part.
    if (!closed && !warned.getAndSet(true)) {
      session.warnings().warn("no longer recording the host's " + part, fault);
    }
    record(List.of(HostLog.gap(part, true, Warnings.reasonOf(fault))));
  }

  /** Keeps a thread that was given up on from writing after the exit record. */
  void close() {
    closed = true;
  }
}
