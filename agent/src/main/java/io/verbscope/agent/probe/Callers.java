package io.verbscope.agent.probe;

/**
 * Gives each thread its outermost {@link Caller}. All probes share these, and so each thread's
 * ring.
 */
public final class Callers extends ThreadLocal<Caller> {
  private final Session session;

  public Callers(Session session) {
    this.session = session;
  }

  Session session() {
    return session;
  }

  @Override
  protected Caller initialValue() {
    return new Caller(session);
  }
}
