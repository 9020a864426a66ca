package io.verbscope.samples.faults;

import io.verbscope.verbs.Completions;
import io.verbscope.verbs.Gid;
import io.verbscope.verbs.raw.SendFlag;
import java.util.List;

/** Calls that never return. Neither client can close its connection afterwards. */
final class Hangs {
  /** Nothing is ever mapped there. */
  private static final long WILD_ADDRESS = 8;

  private Hangs() {}

  static List<Scenario> all() {
    return List.of(
        new Scenario(
            "hang", Hangs::destroyWithoutAcknowledging, Scenario.connected(_ -> {}, _ -> {})),
        Scenario.alone("crash", Hangs::sendFromAWildPointer));
  }

  private static void destroyWithoutAcknowledging(Stage stage) throws Exception {
    End end = new End(stage, new Settings());
    end.connect();
    end.completions.requestNotification();
    end.queuePair.post(end.write(End.SMALL));
    Completions polled = new Completions(1);
    while (end.completions.poll(polled) == 0) {
      Thread.sleep(1);
    }
    Unchecked.readNotification(end.channel);
    stage.meet();
    end.queuePair.close();
    stage.hang("queue-closer", end.completions::close);
  }

  // The provider copies inline data during the call.
  private static void sendFromAWildPointer(Stage stage) throws InterruptedException {
    stage.linger();
    End end = new End(stage, new Settings());
    end.connectTo(Gid.of(Stage.SERVER), 2, 0, 0);
    Unchecked.write(end, WILD_ADDRESS, SendFlag.INLINE.value());
    throw new IllegalStateException("The call returned after all");
  }
}
