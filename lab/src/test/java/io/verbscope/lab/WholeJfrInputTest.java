package io.verbscope.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** The agent's JFR file of every call, as an input. */
@Tag("lab")
@ResourceLock(Lanes.GUEST)
class WholeJfrInputTest {
  @Test
  void everyCallHasTheFieldsTheThreadAndTheOutcomeThatTheJournalHas() throws Exception {
    Path recording = Checkout.find(WholeTourRun.shared().folder(), "WholeTour-");

    assertThat(callsOf(recording.resolve("recording.jfr")))
        .hasSizeGreaterThan(500)
        .isEqualTo(callsOf(recording));
  }

  // JFR has a clock of its own, and no names of source files.
  private static List<String> callsOf(Path input) throws IOException {
    return Ran.events(input).stream()
        .filter(event -> event.has("call") || event.has("failed"))
        .map(event -> ((ObjectNode) event).without(List.of("time", "duration_ns", "stack")))
        .map(Object::toString)
        .sorted()
        .toList();
  }
}
