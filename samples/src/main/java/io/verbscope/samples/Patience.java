package io.verbscope.samples;

import io.verbscope.verbs.CompletionQueue;
import io.verbscope.verbs.CompletionStatus;
import io.verbscope.verbs.Completions;
import java.time.Duration;
import java.util.concurrent.TimeoutException;

/** How long the samples wait for anything. Generous, since the lab's processor is emulated. */
public final class Patience {
  public static final Duration LIMIT = Duration.ofMillis(SideChannel.PATIENCE_MILLIS);

  /** 4.3 s, so that a starved guest does not send packets again. */
  public static final int ACK_TIMEOUT = 20;

  private Patience() {}

  /** Waits for one completion, which must be a success, and is then at index 0. */
  static Completions awaitSuccess(CompletionQueue queue, Completions polled)
      throws InterruptedException, TimeoutException {
    if (queue.await(polled, LIMIT) == 0) {
      throw new TimeoutException("No completion came");
    }
    if (polled.status(0) != CompletionStatus.SUCCESS) {
      throw new IllegalStateException(
          "Request " + polled.id(0) + " ended with " + polled.status(0));
    }
    return polled;
  }
}
