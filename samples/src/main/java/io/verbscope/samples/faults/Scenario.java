package io.verbscope.samples.faults;

import java.util.function.Consumer;

/** What the two ends do to bring one fault about. */
record Scenario(String name, Part client, Part server) {
  /** One end's share. */
  interface Part {
    void play(Stage stage) throws Exception;
  }

  /** What one end does with a connection. */
  interface Act {
    void on(End end) throws Exception;
  }

  /** The server only connects, and waits. */
  static Scenario ofClient(String name, Consumer<Settings> settings, Act client) {
    return new Scenario(name, connected(settings, client), connected(_ -> {}, _ -> {}));
  }

  static Scenario ofBoth(String name, Act client, Act server) {
    return new Scenario(name, connected(_ -> {}, client), connected(_ -> {}, server));
  }

  /** The server has no part. */
  static Scenario alone(String name, Part client) {
    return new Scenario(name, client, _ -> {});
  }

  /** Connects, acts, and closes once the other end has acted too. */
  static Part connected(Consumer<Settings> change, Act act) {
    return stage -> {
      Settings settings = new Settings();
      change.accept(settings);
      try (End end = new End(stage, settings)) {
        end.connect();
        act.on(end);
        stage.meet();
      }
    };
  }
}
