package io.verbscope.samples.faults;

import io.verbscope.samples.Patience;
import io.verbscope.verbs.AsyncEventType;
import io.verbscope.verbs.MemoryRegion;
import java.time.Duration;
import java.util.List;

/** Queues that are given more than they hold, and memory that is never given back. */
final class QueueMistakes {
  private static final int LEAKS = 120;
  private static final Duration BETWEEN_LEAKS = Duration.ofMillis(90);

  private QueueMistakes() {}

  static List<Scenario> all() {
    return List.of(
        Scenario.ofClient("never-signaled", _ -> {}, end -> overfill(end, false)),
        Scenario.ofClient("not-polled", _ -> {}, end -> overfill(end, true)),
        Scenario.ofClient("too-many-sges", _ -> {}, QueueMistakes::gather),
        Scenario.ofClient(
            "cq-overrun", settings -> settings.completions = 3, QueueMistakes::overrun),
        new Scenario(
            "leak", Scenario.connected(_ -> {}, _ -> {}), QueueMistakes::registerForEachRequest));
  }

  // As one chain, since soft-RoCE frees a request's place as soon as the peer has acknowledged it.
  private static void overfill(End end, boolean signaled) {
    Refused.by(() -> end.queuePair.post(end.writes(3 * end.queuePair.maxSends(), signaled)));
  }

  private static void gather(End end) {
    Refused.by(
        () -> end.queuePair.post(end.write(End.SMALL).addBuffer(end.region, End.SMALL, End.SMALL)));
  }

  private static void overrun(End end) throws InterruptedException {
    end.queuePair.post(end.writes(12, true));
    AsyncEventType event;
    do {
      event = end.stage.device.nextEvent(Patience.LIMIT).orElseThrow().type();
    } while (event != AsyncEventType.CQ_ERR);
  }

  // It cannot close its domain, which the regions keep.
  private static void registerForEachRequest(Stage stage) throws Exception {
    End end = new End(stage, new Settings());
    end.connect();
    long start = System.nanoTime();
    for (int i = 1; i <= LEAKS; i++) {
      MemoryRegion forgotten = end.domain.allocate(End.SMALL);
      end.perform(end.write(End.SMALL).buffer(forgotten, 0, End.SMALL));
      Thread.sleep(BETWEEN_LEAKS.multipliedBy(i).minusNanos(System.nanoTime() - start));
    }
    stage.meet();
  }
}
