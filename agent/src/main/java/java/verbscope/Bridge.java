package java.verbscope;

import org.jspecify.annotations.Nullable;

/** The way from instrumented code into the agent. It names no class but the JDK's. */
public abstract class Bridge {
  private static volatile @Nullable Bridge installed;

  protected Bridge() {}

  public static void install(@Nullable Bridge bridge) {
    installed = bridge;
  }

  /** Returns what {@link #exit} needs, or null if the call is not recorded. */
  public static @Nullable Object enter(int verb, long a, long b, long c, long d, long e) {
    Bridge bridge = installed;
    return bridge == null ? null : bridge.onEnter(verb, a, b, c, d, e);
  }

  /**
   * As {@link #enter}, for {@code ibv_poll_cq}. With a way of its own, the JIT inlines no other
   * verb into a polling loop.
   */
  public static @Nullable Object enterPoll() {
    Bridge bridge = installed;
    return bridge == null ? null : bridge.onEnterPoll();
  }

  /** Returns what {@link #nextJfrEvent} takes. A poll that threw has a negative result. */
  public static @Nullable Object exitPoll(
      int result, @Nullable Object entered, long cq, long completions) {
    Bridge bridge = installed;
    return bridge == null ? null : bridge.onExitPoll(result, entered, cq, completions);
  }

  /** As {@link #enter}, for a method of Java's own whose parameters are objects of the JDK. */
  public static @Nullable Object enterWith(int verb, Object[] arguments) {
    Bridge bridge = installed;
    return bridge == null ? null : bridge.onEnterWith(verb, arguments);
  }

  /** As {@link #exit}, with what that method returned or threw. */
  public static @Nullable Object exitWith(@Nullable Object call, @Nullable Object outcome) {
    Bridge bridge = installed;
    return bridge == null || call == null ? null : bridge.onExitWith(call, outcome);
  }

  /** Returns as {@link #nextJfrEvent} does. */
  public static @Nullable Object exit(@Nullable Object call, long result, boolean threw) {
    Bridge bridge = installed;
    return bridge == null || call == null ? null : bridge.onExit(call, result, threw);
  }

  /** A JFR event for the instrumented method to commit, or null when none is left. */
  public static @Nullable Object nextJfrEvent(@Nullable Object call) {
    Bridge bridge = installed;
    return bridge == null || call == null ? null : bridge.onNextJfrEvent(call);
  }

  protected abstract @Nullable Object onEnter(int verb, long a, long b, long c, long d, long e);

  protected abstract @Nullable Object onEnterPoll();

  protected abstract @Nullable Object onExitPoll(
      int result, @Nullable Object entered, long cq, long completions);

  protected abstract @Nullable Object onEnterWith(int verb, Object[] arguments);

  protected abstract @Nullable Object onExitWith(Object call, @Nullable Object outcome);

  protected abstract @Nullable Object onExit(Object call, long result, boolean threw);

  protected abstract @Nullable Object onNextJfrEvent(Object call);
}
