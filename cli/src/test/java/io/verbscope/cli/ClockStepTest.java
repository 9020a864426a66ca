package io.verbscope.cli;

import static io.verbscope.cli.BuiltRecording.START;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** A host's clock is stepped at second 5 of a job, while a request is outstanding. */
@ParameterizedClass
@ValueSource(strings = {"PT1H", "-PT1H", "PT72H"})
class ClockStepTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  @Parameter Duration step;
  @TempDir Path out;
  @TempDir Path files;

  @Test
  void timesAreThoseOfTheMomentAndLatenciesAreElapsedTime() throws IOException {
    client(Duration.ZERO);

    assertThat(timesOf(run("events", out, "--json", "--call=ibv_post_send")))
        .containsExactly(before(2), before(4), after(7));
    JsonNode across = JSON.readTree(run("trace", out, "--json")).get("requests").get(1);
    assertThat(across.get("latency_ns").asLong()).isEqualTo(2_000_000_000L);
    String[] row =
        run("export", out, "--format=csv", "--rows=requests", "-o-")
            .lines()
            .toList()
            .get(2)
            .split(",", -1);
    assertThat(List.of(Instant.parse(row[0]), Instant.parse(row[1])))
        .containsExactly(before(4), after(6));
    assertThat(run("diagnose", out)).contains(timeOfDay(after(8)) + ".000000");
  }

  @Test
  void aTimeOfDayFindsItsRecordsAndAnOffsetIsElapsedTime() throws IOException {
    client(Duration.ZERO);

    assertThat(polls("--since=" + after(6), "--until=" + after(7))).containsExactly(after(6));
    assertThat(polls("--since=" + timeOfDay(after(7)), "--until=" + after(9)))
        .containsExactly(after(8));
    assertThat(polls("--since=+2.5s", "--until=+6.5s")).containsExactly(before(3), after(6));
    assertThat(polls("--since=-4.5s")).containsExactly(after(6), after(8));
    assertThat(polls("--since=" + before(3), "--until=-3s"))
        .contains(before(3))
        .doesNotContain(after(8));
    assertThat(
            JSON.readTree(run("trace", out, "--json", "--since=" + after(6), "--until=" + after(7)))
                .get("connections"))
        .hasSize(1);
  }

  @Test
  void objectsAreListedAtATimeOnEitherSideOfTheStep() throws IOException {
    client(Duration.ZERO);

    for (Object alive : List.of(before(2), after(8), "+8s", "-8s")) {
      assertThat(run("res", "--from", out, "show", "qp", "--at=" + alive))
          .as("%s", alive)
          .contains("lqpn 17");
    }
    for (Object gone : List.of(before(0), after(10), "-0.5s")) {
      assertThat(run("res", "--from", out, "show", "qp", "--at=" + gone)).as("%s", gone).isEmpty();
    }
  }

  @Test
  void processesOfOneHostMergeInTheirTrueOrder() throws IOException {
    try (BuiltRecording early = new BuiltRecording(out, "Early", "a", 0, Duration.ZERO);
        BuiltRecording late = new BuiltRecording(out, "Late", "a", 6, step)) {
      early.at(1).connect(1, 2).at(2).read(1, true).at(5).stepClock(step).at(8).read(2, true);
      late.at(6.5).connect(2, 1).at(7).read(1, true).at(9).read(2, true);
    }

    assertThat(timesOf(run("events", out, "--json", "--call=ibv_post_send")))
        .containsExactly(before(2), after(7), after(8), after(9));
    assertThat(JSON.readTree(run("trace", out, "--json")).get("connections")).hasSize(1);
  }

  @Test
  void aStepThatPutsOneHostWrongLeavesItsPeersAndOrder() throws IOException {
    client(Duration.ZERO);

    assertJoinedWithServer(step);
  }

  @Test
  void aStepThatPutsOneHostRightLeavesItsPeersAndOrder() throws IOException {
    client(step.negated());

    assertJoinedWithServer(Duration.ZERO);
  }

  @Test
  void packetsKeepTheirOrderAndTheirRequests() throws IOException {
    client(Duration.ZERO);
    Path capture = files.resolve("x.pcap");
    run("export", out, "--format=pcap", "--reconstruct", "-o", capture);

    assertThat(timesOf(run("packets", capture, "--json")))
        .containsExactly(before(2), before(3), before(4), after(6), after(7), after(8));
    // Its stamps step as those of tcpdump on that host would.
    assertThat(timesOf(run("packets", out, capture, "--json", "--since=+3.5s", "--until=+7.5s")))
        .containsExactly(before(4), after(6), after(7));
    assertThat(run("export", out, capture, "--format=pcapng", "-o-").split("wr_id ", -1))
        .extracting(rest -> rest.charAt(0))
        .endsWith('1', '1', '2', '2', '3', '3');
  }

  @Test
  void theReportsAxesAreElapsedTimeAndKnowTheStep() throws IOException {
    client(Duration.ZERO);

    String page = run("report", out, "-o-");
    JsonNode detail =
        JSON.readTree(page.substring(page.indexOf("{\"verdict\""))).at("/details/items/0");
    assertThat(detail.at("/ladder/0/time").asLong()).isEqualTo(-7_000_000_000L);
    assertThat(Instant.parse(detail.at("/clock/zero").asText())).isEqualTo(before(8));
    assertThat(detail.at("/clock/steps/0/time").asLong()).isEqualTo(-3_000_000_000L);
    assertThat(Instant.parse(detail.at("/clock/steps/0/zero").asText())).isEqualTo(after(8));
  }

  @Test
  void anExportedJfrFileHasTheTimesOfTheMoment() throws IOException {
    client(Duration.ZERO);
    Path jfr = files.resolve("x.jfr");
    run("export", out, "--format=jfr", "-o", jfr);

    assertThat(RecordingFile.readAllEvents(jfr))
        .filteredOn(event -> event.getEventType().getName().equals("verbscope.PostSend"))
        .extracting(RecordedEvent::getStartTime)
        .containsExactly(before(2), before(4), after(7));
  }

  @Test
  void aJfrFileBegunAfterTheStepIsKnownAsOfItsJournal() throws IOException {
    try (BuiltRecording journal = new BuiltRecording(out, "App", "a", 6, Duration.ZERO);
        BuiltRecording later = new BuiltRecording(files, "App", "a", 6, step)) {
      journal.at(0).heartbeat().at(5).stepClock(step).at(7).connect(1, 2).read(1, true);
      later.at(7).connect(1, 2).read(1, true);
    }
    Path jfr = files.resolve("x.jfr");
    run("export", files, "--format=jfr", "-o", jfr);

    assertThat(run("events", out, jfr, "--call=ibv_post_send")).hasLineCount(1);
  }

  private void assertJoinedWithServer(Duration clientAheadAtEnd) throws IOException {
    try (BuiltRecording server = new BuiltRecording(out, "Server", "b", 0, Duration.ZERO)) {
      server.at(1).connect(2, 1).at(2.5).read(1, true).at(6.5).read(2, true).at(10).heartbeat();
    }

    JsonNode trace = JSON.readTree(run("trace", out, "--json"));
    assertThat(trace.get("connections")).hasSize(1);
    assertThat(
            run("events", out, "--call=ibv_post_send").lines().map(line -> line.contains("Server")))
        .containsExactly(false, true, false, true, false);
    assertThat(
            timesOf(
                run("events", out, "--json", "--host=a", "--since=-3.5s", "--call=ibv_post_send")))
        .containsExactly(before(7).plus(clientAheadAtEnd));
  }

  private void client(Duration aheadAtFirst) throws IOException {
    try (BuiltRecording client = new BuiltRecording(out, "Client", "a", 0, aheadAtFirst)) {
      client.at(1).connect(1, 2).at(2).read(1, true).at(3).complete(1, 0).at(4).read(2, true);
      client.at(5).stepClock(step).at(6).complete(2, 0).at(7).read(3, true).at(8).complete(3, 10);
      client.at(9).destroyQueuePair().at(10).heartbeat();
    }
  }

  private List<Instant> polls(String... flags) throws IOException {
    return timesOf(
        run(
            Stream.concat(
                    Stream.of("events", out, "--json", "--call=ibv_poll_cq"), Stream.of(flags))
                .toArray()));
  }

  private static Instant before(int second) {
    return START.plusSeconds(second);
  }

  private Instant after(int second) {
    return before(second).plus(step);
  }

  private static String timeOfDay(Instant instant) {
    return LocalTime.ofInstant(instant, ZoneOffset.UTC).toString();
  }

  private static List<Instant> timesOf(String jsonLines) throws IOException {
    List<Instant> times = new ArrayList<>();
    for (String line : jsonLines.lines().toList()) {
      times.add(Instant.parse(JSON.readTree(line).get("time").asText()));
    }
    return times;
  }

  private static String run(Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(Stream.of(arguments).map(Object::toString).toArray(String[]::new), out, err);
    assertThat(status).as("%s", err).isLessThan(2);
    return out.toString(UTF_8);
  }
}
