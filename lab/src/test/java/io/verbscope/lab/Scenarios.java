package io.verbscope.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.verbscope.journal.format.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The fault scenarios of the samples, and what {@code diagnose} must say of each. */
final class Scenarios {
  private static final String EXPECTED =
      """
      healthy
      cut-wire               error no-response -
      wrong-dest-qp          error no-response wrong-dest-qp
      wrong-gid              error no-response wrong-gid
      path-mtu               error no-response path-mtu
      peer-destroyed-qp      error no-response peer-destroyed-qp
      rkey-deregistered      error remote-access rkey-deregistered
      rkey-unknown           error remote-access rkey-unknown
      out-of-bounds          error remote-access out-of-bounds
      missing-access-flag    error remote-access missing-access-flag
      wrong-pd               error remote-access wrong-pd
      receive-too-small      error remote-operation receive-too-small
      mtu-mismatch           error invalid-request mtu-mismatch
      read-depth             error invalid-request read-depth
      lkey-deregistered      error local-protection lkey-deregistered
      lkey-out-of-bounds     error local-protection out-of-bounds
      never-signaled         error queue-full never-signaled
      not-polled             error queue-full not-polled
      too-many-sges          error queue-full too-many-sges
      cq-overrun             error cq-overrun -
      missed-wakeup          warning missed-wakeup -
      bad-transition         error bad-transition -
      memlock                error resource-limit memlock
      device-limit           error resource-limit device-limit
      stale-gid              error address stale-gid
      pkey-not-in-table      error pkey not-in-table
      not-an-rdma-interface  error address not-an-rdma-interface
      unreachable            error address unreachable
      resolution             error resolution -
      no-listener            error cm-rejected no-listener
      consumer               error cm-rejected consumer
      ignored-event          error address unreachable; warning cm-unhandled -
      unacknowledged-event   error cm-unhandled -
      hang                   error call-never-returned -
      packet-loss            error no-response packet-loss
      lossy-wire             warning packet-loss -
      congestion             info congestion -
      psn-mismatch           error psn-mismatch -
      no-receive-posted      error receiver-not-ready no-receive-posted
      jvm-pause              error receiver-not-ready jvm-pause
      rnr-stall              warning receiver-not-ready no-receive-posted
      port-down              error no-response port-down
      flapping-link          warning link -; warning link -
      leak                   warning leak -
      peer-exited            error no-response peer-exited
      crash                  error call-never-returned -
      ucx-closed-by-peer     error ucx-error closed-by-peer
      ucx-packet-loss        error ucx-error packet-loss
      ucx-port-down          error ucx-error port-down
      ucx-peer-exited        error ucx-error peer-exited
      """;

  /** One place of a finding. The verdict is its severity, kind and cause. */
  record Told(Instant time, String place, String verdict) {
    boolean hasCause() {
      return !verdict.endsWith(" -");
    }
  }

  private Scenarios() {}

  /** As {@code bin/demo --list} has them, which is an order that they can be played in. */
  static List<String> names(boolean ofJucx) throws IOException {
    return Files.readAllLines(Checkout.ROOT.resolve("samples/scenarios.txt")).stream()
        .map(line -> line.split(" ", 2)[0])
        .filter(name -> name.startsWith("ucx-") == ofJucx)
        .toList();
  }

  static List<String> verdictsOn(List<String> names) {
    Map<String, String> expected = new HashMap<>();
    for (String line : EXPECTED.lines().toList()) {
      String[] columns = (line + " ").split(" +", 2);
      expected.put(columns[0], columns[1].strip());
    }
    assertThat(expected).containsKeys(names.toArray(String[]::new));
    return names.stream()
        .map(expected::get)
        .filter(verdicts -> !verdicts.isEmpty())
        .flatMap(verdicts -> Stream.of(verdicts.split("; ", -1)))
        .toList();
  }

  /** The guest's command that plays them all in one pair of JVMs, beside tcpdump. */
  static Object[] command(Path javaHome, List<String> names, String... settings) {
    List<Object> command = new ArrayList<>(List.of("env"));
    command.addAll(List.of(settings));
    command.addAll(
        List.of(Checkout.ROOT.resolve("samples/fault-pair"), javaHome, "out=.", "out=."));
    command.addAll(names);
    return Tcpdump.around(command.toArray());
  }

  /** In the order in which they showed. */
  static List<Told> toldBy(Path... inputs) throws IOException {
    Object[] arguments =
        Stream.concat(Stream.of("diagnose", "--json"), Stream.of(inputs)).toArray();
    List<Told> told = new ArrayList<>();
    for (JsonNode finding : Ran.verbscope(arguments).list("findings")) {
      for (JsonNode place : finding.get("affected")) {
        told.add(
            new Told(
                Instant.parse(place.get("time").asText()),
                place.get("name").asText().replaceAll("@\\w+", ""),
                Ran.valuesOf(finding, "severity kind cause")));
      }
    }
    told.sort(Comparator.comparing(Told::time));
    return told;
  }

  /** Every cause that the smaller answer names is one that the whole names, at the same place. */
  static void assertNoOtherCause(List<Told> smaller, List<Told> whole) {
    assertThat(smaller)
        .filteredOn(Told::hasCause)
        .extracting(told -> told.place + ": " + told.verdict)
        .isSubsetOf(whole.stream().map(told -> told.place + ": " + told.verdict).toList());
  }

  /** A copy of a recording as another host would have made it, whose time of day is off. */
  static Path onAnotherHost(Path recording, Duration ahead, Path in) throws Exception {
    Path copy = in.resolve(recording.getFileName());
    Ran.onHost(in, "cp", "-Rp", recording, copy).quietly();
    Manifest own = Manifest.read(copy);
    new Manifest(
            "far",
            own.pid(),
            own.application(),
            own.javaVersion(),
            own.agentVersion(),
            "another clock",
            own.epochOffset() + ahead.toNanos())
        .write(copy);
    return copy;
  }
}
