package java.verbscope;

import org.jspecify.annotations.Nullable;

/** The way from the agent's C library into the agent. JNI finds it from any thread. */
public abstract class NativeCalls {
  private static volatile @Nullable NativeCalls installed;

  protected NativeCalls() {}

  public static void install(@Nullable NativeCalls calls) {
    installed = calls;
  }

  /** Returns the ticket that {@link #exit} must be shown, or 0 if the call is not recorded. */
  static long enter(long frame) {
    NativeCalls calls = installed;
    return calls == null ? 0 : calls.onEnter(frame);
  }

  // Commits here, so that an event's stack trace has only this frame of the agent's.
  static long exit(long frame) {
    NativeCalls calls = installed;
    Object call = calls == null ? null : calls.onExit(frame);
    if (calls != null && call != null) {
      for (Object event = calls.nextJfrEvent(call);
          event != null;
          event = calls.nextJfrEvent(call)) {
        ((jdk.jfr.Event) event).commit();
      }
    }
    return 0;
  }

  protected abstract long onEnter(long frame);

  /** Returns what {@link #nextJfrEvent} needs, or null. */
  protected abstract @Nullable Object onExit(long frame);

  protected abstract @Nullable Object nextJfrEvent(Object call);
}
