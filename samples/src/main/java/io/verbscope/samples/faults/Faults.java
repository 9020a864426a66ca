package io.verbscope.samples.faults;

import static java.util.Objects.requireNonNull;

import io.verbscope.samples.SideChannel;
import io.verbscope.verbs.Device;
import java.io.IOException;
import java.net.ServerSocket;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Plays the scenarios that {@code samples/scenarios.txt} lists. For the lab only. */
final class Faults {
  private static final String MEETING_PLACE = "127.0.0.1:18516";

  private Faults() {}

  static void play(boolean isClient, List<String> names) throws Exception {
    Map<String, Scenario> known = new LinkedHashMap<>();
    Stream.of(
            Silences.all(),
            Refusals.all(),
            SlowReceivers.all(),
            QueueMistakes.all(),
            SetUpMistakes.all(),
            CmMistakes.all(),
            Hangs.all())
        .flatMap(List::stream)
        .forEach(scenario -> known.put(scenario.name(), scenario));

    if (names.isEmpty() || !known.keySet().containsAll(names)) {

      System.err.println("Give one or more of the scenarios " + String.join(" ", known.keySet()));
      System.exit(2);
    }

    try (Device device = Device.open(isClient ? "rxe1" : "rxe0");
        SideChannel peer = isClient ? SideChannel.connect(MEETING_PLACE) : accept()) {
      Stage stage = new Stage(device, isClient ? Stage.CLIENT : Stage.SERVER, peer);
      for (String name : names) {
        Scenario scenario = requireNonNull(known.get(name));
        if (isClient) {
          System.out.println("client: " + name);
        }
        (isClient ? scenario.client() : scenario.server()).play(stage);
      }
      stage.linger();
      // What hangs still holds the device.
      System.exit(0);
    }
  }

  private static SideChannel accept() throws IOException {
    try (ServerSocket listener = new ServerSocket()) {
      listener.bind(SideChannel.addressOf(MEETING_PLACE));
      listener.setSoTimeout(SideChannel.PATIENCE_MILLIS);
      return new SideChannel(listener.accept());
    }
  }
}
