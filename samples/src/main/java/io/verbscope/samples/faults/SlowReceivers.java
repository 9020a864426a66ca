package io.verbscope.samples.faults;

import static io.verbscope.samples.faults.Scenario.connected;
import static io.verbscope.verbs.CompletionStatus.RNR_RETRY_EXC_ERR;
import static io.verbscope.verbs.CompletionStatus.SUCCESS;

import java.lang.ref.Reference;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Receivers that are not ready for a message, or not awake for it. */
final class SlowReceivers {
  private static final int MESSAGES = 3;
  private static final int LIVE_OBJECTS = 400_000;

  private SlowReceivers() {}

  static List<Scenario> all() {
    return List.of(
        new Scenario(
            "no-receive-posted",
            connected(settings -> settings.rnrRetries = 3, SlowReceivers::sendOneTooMany),
            connected(_ -> {}, SlowReceivers::receiveSome)),
        new Scenario(
            "jvm-pause",
            connected(settings -> settings.rnrRetries = 6, SlowReceivers::sendDuringThePause),
            connected(settings -> settings.rnrTimer = 26, SlowReceivers::collectGarbage)),
        new Scenario(
            "rnr-stall",
            connected(_ -> {}, SlowReceivers::sendTooSoon),
            connected(settings -> settings.rnrTimer = 0, SlowReceivers::receiveLate)),
        Scenario.ofBoth(
            "missed-wakeup", SlowReceivers::sendBeforeTheArming, SlowReceivers::armAndSleep));
  }

  private static void sendSome(End end) throws Exception {
    end.stage.meet();
    for (int i = 0; i < MESSAGES; i++) {
      end.perform(end.send(End.SMALL));
    }
  }

  private static void receiveSome(End end) throws Exception {
    for (int i = 0; i < MESSAGES; i++) {
      end.receive(End.SMALL);
    }
    end.stage.meet();
    for (int i = 0; i < MESSAGES; i++) {
      end.expect(SUCCESS);
    }
  }

  private static void sendOneTooMany(End end) throws Exception {
    sendSome(end);
    end.perform(end.send(End.SMALL), RNR_RETRY_EXC_ERR);
  }

  private static void sendDuringThePause(End end) throws Exception {
    sendSome(end);
    end.stage.meet();
    Thread.sleep(50);
    end.perform(end.send(End.SMALL), RNR_RETRY_EXC_ERR);
    end.stage.meet();
  }

  // The receives would be replenished next, but full collections come first.
  private static void collectGarbage(End end) throws Exception {
    List<long[]> cache = Stream.generate(() -> new long[1]).limit(LIVE_OBJECTS).toList();
    receiveSome(end);
    end.stage.meet();
    try {
      while (end.stage.peer.in().available() == 0) {
        System.gc();
      }
    } finally {
      Reference.reachabilityFence(cache);
    }
    end.receive(End.SMALL);
    end.stage.meet();
  }

  private static void sendTooSoon(End end) throws Exception {
    end.queuePair.post(end.send(End.SMALL));
    end.stage.meet();
    end.expect(SUCCESS);
  }

  private static void receiveLate(End end) throws Exception {
    end.stage.meet();
    Thread.sleep(150);
    end.receive(End.SMALL);
    end.expect(SUCCESS);
  }

  private static void sendBeforeTheArming(End end) throws Exception {
    end.stage.meet();
    end.perform(end.send(End.SMALL));
    end.stage.meet();
  }

  private static void armAndSleep(End end) throws Exception {
    end.receive(End.SMALL);
    end.stage.meet();
    end.stage.meet();
    end.completions.requestNotification();
    if (end.channel.await(Duration.ofMillis(1500)).isPresent()) {
      throw new IllegalStateException("A notification came after all");
    }
    end.expect(SUCCESS);
  }
}
