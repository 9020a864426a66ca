package io.verbscope.analyzer.findings;

import static java.util.Objects.requireNonNull;

import io.verbscope.analyzer.flows.Attempt;
import io.verbscope.analyzer.flows.Tap;
import io.verbscope.analyzer.input.Sighting;
import io.verbscope.analyzer.input.Sockets;
import io.verbscope.analyzer.trace.CmId;
import io.verbscope.analyzer.trace.FailedCall;
import io.verbscope.analyzer.trace.ProcessTrace;
import io.verbscope.analyzer.trace.Trace;
import io.verbscope.events.Event;
import io.verbscope.events.FieldText;
import io.verbscope.events.catalog.CmEvents.GetCmEvent;
import io.verbscope.events.catalog.IdFields;
import io.verbscope.events.catalog.Vocabulary;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code cm-rejected}: a REJECTED event or a captured REJ, and its reason. */
final class CmRejectedRule implements Rule {
  private static final String KIND = "cm-rejected";
  private static final long NO_LISTENER = Vocabulary.REJECT_REASON.valueOf("invalid service id");
  private static final long CONSUMER = Vocabulary.REJECT_REASON.valueOf("consumer reject");

  @Override
  public void examine(Diagnosis diagnosis) {
    Map<String, List<Attempt>> captured = new LinkedHashMap<>();
    for (Tap tap : diagnosis.wire().taps()) {
      for (Attempt attempt : tap.attempts()) {
        if (attempt.rejection() != null) {
          captured
              .computeIfAbsent(
                  attempt.hosts().source() + " " + attempt.queuePair() + " " + attempt.target(),
                  _ -> new ArrayList<>())
              .add(attempt);
        }
      }
    }
    diagnosis.forFailedCalls(
        (_, failed) -> {
          if (failed.event().is(GetCmEvent.TYPE) && CmId.nameOf(failed.call()).equals("REJECTED")) {
            diagnosis.report(recorded(failed, captured, diagnosis.trace()));
          }
        });
    for (List<Attempt> same : captured.values()) {
      Attempt attempt = same.getFirst();
      String place = attempt.hosts().source() + " qp " + attempt.queuePair();
      Draft draft =
          new Draft(
              KIND,
              place,
              "The connection from " + place + " to " + attempt.target() + " was rejected.",
              rejectionOf(attempt),
              verdictOn(attempt.reason(), attempt.target(), null, diagnosis.trace()));
      diagnosis.report(
          draft
              .with(Evidence.of(attempt.request(), "REQ to " + attempt.target()))
              .warningIf(attempt.wasMadeUpFor()));
    }
  }

  private static Draft recorded(
      FailedCall failed, Map<String, List<Attempt>> captured, Trace trace) {
    Event event = failed.event();
    IdFields id = GetCmEvent.ID;
    String target =
        Objects.requireNonNullElse(Sockets.in(event, id.peerAddress(), id.peerPort()), "its peer");
    String own = event.has(id.localAddress()) ? FieldText.of(event, id.localAddress()) : "";
    List<Attempt> seen = captured.remove(own + " " + event.find(id.qpNum()) + " " + target);
    Long reason = event.find(GetCmEvent.REJECT_REASON);
    if (reason == null && seen != null) {
      reason = seen.getFirst().reason();
    }
    Verdict verdict =
        verdictOn(reason, target, Sockets.in(event, id.localAddress(), id.localPort()), trace);
    return Words.draft(
            KIND,
            failed,
            "The connection from " + failed.call().source() + " to " + target + " was rejected.",
            verdict)
        .with(seen == null ? null : rejectionOf(seen.getFirst()));
  }

  private static Verdict verdictOn(
      @Nullable Long reason, String target, @Nullable String client, Trace trace) {
    if (reason == null) {
      return Verdict.open(
              "The binding did not pass the reason on.",
              "Record with capture=, since the REJ packet has the reason.")
          .distinguishedBy(target);
    }
    if (reason == NO_LISTENER) {
      String listening = listenersOf(trace);
      return new Verdict(
              "no-listener",
              "Nothing was listening there (reason 8).",
              List.of(),
              "Check the port, that the server listens before clients connect, and that it is bound"
                  + " to this address or to all."
                  + (listening.isEmpty()
                      ? ""
                      : " The recorded listeners are at " + listening + "."))
          .distinguishedBy(target);
    }
    if (reason != CONSUMER) {
      String name = Vocabulary.REJECT_REASON.of(reason);
      return Verdict.open(
              "The reason is " + reason + " (" + name + ").",
              "Compare the connection's parameters on both ends with that reason.")
          .distinguishedBy(name);
    }
    List<Evidence> calls = new ArrayList<>();
    for (ProcessTrace process : trace.processes()) {
      for (CmId id : process.cmIds()) {
        Sighting call =
            client != null && client.equals(id.peer()) && target.equals(id.local())
                ? id.step("rdma_reject")
                : null;
        Stream.ofNullable(call).map(Words::recordWithStack).forEach(calls::add);
      }
    }
    return new Verdict(
            "consumer",
            "The listening side refused it (reason 28).",
            calls.size() == 1 ? calls : List.of(),
            calls.size() == 1
                ? "Start from the stack of rdma_reject."
                : "The server called rdma_reject, or destroyed the request's id or its listener, or"
                    + " its backlog was full. Its recording shows which.")
        .distinguishedBy(target);
  }

  private static String listenersOf(Trace trace) {
    return trace.processes().stream()
        .flatMap(process -> process.cmIds().stream())
        .filter(id -> id.local() != null && id.step("rdma_listen") != null)
        .map(id -> id.local() + " in " + id.source())
        .distinct()
        .limit(4)
        .collect(Collectors.joining(", "));
  }

  private static Evidence rejectionOf(Attempt attempt) {
    return Evidence.of(
        requireNonNull(attempt.rejection()),
        "REJ with reason "
            + attempt.reason()
            + " ("
            + Vocabulary.REJECT_REASON.of(attempt.reason())
            + ")");
  }
}
