package io.verbscope.agent.shim;

import java.verbscope.Bridge;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** As {@link VerbAdvice}, for {@code ibv_poll_cq}. */
final class PollAdvice {
  private PollAdvice() {}

  @Advice.OnMethodEnter(suppress = Throwable.class)
  static @Nullable Object enter() {
    return Bridge.enterPoll();
  }

  @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
  static void exit(
      @Advice.Enter @Nullable Object entered,
      @Advice.Argument(0) long cq,
      @Advice.Argument(2) long completions,
      @Advice.Return int result,
      @Advice.Thrown @Nullable Throwable thrown) {
    Object call = Bridge.exitPoll(thrown == null ? result : -1, entered, cq, completions);
    if (call != null) {
      for (Object event = Bridge.nextJfrEvent(call);
          event != null;
          event = Bridge.nextJfrEvent(call)) {
        ((jdk.jfr.Event) event).commit();
      }
    }
  }
}
