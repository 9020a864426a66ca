package io.verbscope.analyzer.findings;

import static java.util.Objects.requireNonNull;

import io.verbscope.analyzer.flows.Flow;
import io.verbscope.analyzer.flows.Wire;
import io.verbscope.analyzer.input.Sighting;
import io.verbscope.analyzer.trace.Failure;
import io.verbscope.analyzer.trace.ProcessTrace;
import io.verbscope.analyzer.trace.QueuePair;
import io.verbscope.analyzer.ucx.UcxObject;
import io.verbscope.analyzer.ucx.UcxRequest;
import io.verbscope.analyzer.ucx.UcxTrace;
import io.verbscope.events.FieldText;
import io.verbscope.events.catalog.UcxConnectionEvents.EndpointError;
import io.verbscope.events.catalog.UcxWorkEvents.UcpRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code ucx-error}: each endpoint or worker on which something failed. */
final class UcxErrorRule implements Rule {
  private static final String KIND = "ucx-error";
  private static final Set<String> SHARED_CAUSES =
      Set.of("peer-exited", "port-down", "packet-loss");

  @Override
  public void examine(Diagnosis diagnosis) {
    List<UcxTrace> all = diagnosis.trace().ucx();
    for (ProcessTrace process : diagnosis.trace().processes()) {
      for (UcxObject object : process.ucx().objects()) {
        if (object.firstSignOfFailure() != null) {
          diagnosis.report(failed(process, object, UcxTrace.peerOf(object, all), diagnosis));
        }
      }
      for (Sighting error : process.ucx().strayErrors()) {
        Evidence sign =
            Evidence.withStack(
                error, error.event().type().title() + " " + FieldText.allOf(error.event()));
        Verdict verdict =
            Verdict.open(
                "", "UCX_LOG_LEVEL=info makes UCX say which transports and devices it tried.");
        diagnosis.report(
            new Draft(
                KIND,
                process.source(),
                "In " + error.source() + ", UCX reported a failure: " + sign.summary() + ".",
                sign,
                verdict.blaming(error.event().type())));
      }
    }
  }

  private static Draft failed(
      ProcessTrace process, UcxObject object, @Nullable String peer, Diagnosis diagnosis) {
    List<Evidence> evidence = evidenceOf(object);
    Sighting first = requireNonNull(object.firstSignOfFailure());
    Evidence sign =
        evidence.stream().filter(item -> first.equals(item.sighting())).findFirst().orElseThrow();
    String symptom = whatFailed(object) + (peer == null ? "" : " Its peer is " + peer + ".");
    List<Flow> flows = flowsUnder(process, object, diagnosis.wire());
    Verdict verdict = new UcxCause(process, object, flows, diagnosis).find();
    if (!onlySawItsPeerGo(object)) {
      flows.forEach(diagnosis::tell);
      Draft beneath = findingBeneath(process, object, diagnosis);
      if (beneath != null) {
        verdict = restingOn(beneath, verdict);
      }
      return new Draft(KIND, object, symptom, sign, verdict)
          .with(evidence)
          .with(flows.isEmpty() ? List.of() : Packets.of(requireNonNull(flows.getFirst().open())));
    }
    String harmless =
        " Nothing was in flight on it, so this is also how it looks when the peer closes first.";
    return new Draft(KIND, object, symptom + harmless, sign, verdict)
        .with(evidence)
        .as(Finding.Severity.INFO);
  }

  /** That of an error on one of its queue pairs, which UCX had polled before it gave up. */
  private static @Nullable Draft findingBeneath(
      ProcessTrace process, UcxObject object, Diagnosis diagnosis) {
    long failed = requireNonNull(object.firstSignOfFailure()).event().endTime();
    for (QueuePair queuePair : process.beneathUcx().queuePairsOf(object)) {
      Failure failure = queuePair.failure();
      if (failure != null
          && failure.error() != null
          && failure.firstSeen().event().time() <= failed) {
        return diagnosis.explanationOf(failure);
      }
    }
    return null;
  }

  private static Verdict restingOn(Draft beneath, Verdict own) {
    String cause = beneath.verdict.cause();
    String pointer =
        "Beneath it is the finding %s%s, on %s."
            .formatted(
                beneath.kind, cause == null ? "" : ", cause " + cause, beneath.affected().name());
    if (own.cause() != null) {
      List<Evidence> evidence = new ArrayList<>(own.evidence());
      evidence.add(beneath.sign);
      return new Verdict(
          own.cause(), pointer + " " + own.reason(), evidence, own.advice(), own.culprit());
    }
    return new Verdict(
        cause != null && SHARED_CAUSES.contains(cause) ? cause : null,
        pointer,
        List.of(beneath.sign),
        "Start from that finding.",
        beneath.fault().toString());
  }

  /**
   * The one flow from this host, as each capture saw it, that fell silent under the failed request.
   */
  private static List<Flow> flowsUnder(ProcessTrace process, UcxObject endpoint, Wire wire) {
    UcxRequest request = endpoint.firstFailure();
    if (request == null || request.completion() == null) {
      return List.of();
    }
    List<Flow> flows =
        wire.stuckBetween(request.post().steadyNanos(), request.completion().steadyNanos()).stream()
            .filter(flow -> process.machine().hasAddress(flow.hosts().source()))
            .toList();
    return flows.stream().map(Flow::toString).distinct().count() == 1 ? flows : List.of();
  }

  private static List<Evidence> evidenceOf(UcxObject object) {
    List<Evidence> evidence = new ArrayList<>();
    UcxRequest request = object.firstFailure();
    Sighting error = object.error();
    if (error != null) {
      evidence.add(
          Evidence.of(
              error,
              "the error handler got "
                  + UcxRequest.describe(statusOf(error))
                  + ", with "
                  + Words.count(object.inFlightAtError(), "request")
                  + " in flight"));
    }
    if (request != null) {
      evidence.add(Words.record(request.post()));
      if (request.completion() != null) {
        evidence.add(
            Evidence.of(
                request.completion(),
                "request "
                    + request.id()
                    + " ended with "
                    + UcxRequest.describe(requireNonNull(request.status()))));
      }
    }
    evidence.sort(Comparator.comparingLong(Evidence::steadyNanos));
    return evidence;
  }

  private static String whatFailed(UcxObject object) {
    UcxRequest request = object.firstFailure();
    Sighting error = object.error();
    if (error != null && error.equals(object.firstSignOfFailure())) {
      String after =
          request == null
              ? "."
              : ". Then " + Words.count(object.failures(), "request") + " failed.";
      return object + " failed with " + UcxRequest.describe(statusOf(error)) + after;
    }
    String after =
        object.failures() > 1 ? ". Then " + (object.failures() - 1) + " more failed." : ".";
    return requireNonNull(request).operation()
        + " on "
        + object
        + " failed with "
        + UcxRequest.describe(requireNonNull(request.status()))
        + after;
  }

  // Whichever end closes second finds the connection reset.
  private static boolean onlySawItsPeerGo(UcxObject endpoint) {
    UcxRequest request = endpoint.firstFailure();
    Sighting error = endpoint.error();
    boolean onlyItsClose =
        request == null
            || (request.is(UcpRequest.CLOSE) && Objects.equals(request.status(), UcxCause.RESET));
    return onlyItsClose
        && (error == null
            || (statusOf(error) == UcxCause.RESET
                && endpoint.inFlightAtError() <= (request == null ? 0 : 1)));
  }

  static long statusOf(Sighting handlerCall) {
    return handlerCall.event().get(EndpointError.STATUS);
  }
}
