package io.verbscope.analyzer.findings;

import io.verbscope.analyzer.findings.Finding.Evidence;
import io.verbscope.analyzer.findings.Finding.Severity;
import io.verbscope.analyzer.input.Sighting;
import io.verbscope.analyzer.trace.Failure;
import io.verbscope.analyzer.trace.ProcessTrace;
import io.verbscope.analyzer.trace.Request;
import io.verbscope.analyzer.trace.Status;
import io.verbscope.events.FieldText;
import io.verbscope.events.catalog.WorkEvents.Completion;
import java.util.List;
import java.util.Map;

/**
 * Reports, without a cause, every error completion that no other rule took. None is passed over.
 */
final class UnexplainedErrorRule implements Rule {
  private static final String ADVICE =
      "Run 'verbscope trace' on the recordings of both ends to see the requests around it, and 'verbscope events' for each queue pair's attributes.";

  private static final Map<Long, String> KINDS =
      Map.of(
          Status.LOCAL_PROTECTION, "local-protection",
          Status.INVALID_REQUEST, "invalid-request",
          Status.REMOTE_ACCESS, "remote-access",
          Status.REMOTE_OPERATION, "remote-operation",
          Status.RETRIES_EXCEEDED, "no-response",
          Status.RNR_RETRIES_EXCEEDED, "receiver-not-ready");

  @Override
  public void examine(Diagnosis diagnosis) {
    for (Request error : diagnosis.openErrors()) {
      diagnosis.report(
          failed(Words.request(error), Words.completion(error), diagnosis.consequencesOf(error)));
    }
    for (ProcessTrace process : diagnosis.trace().processes()) {
      for (Sighting error : process.strayErrors()) {
        String request =
            "A request of " + process.source() + " qp " + error.event().get(Completion.QP_NUM);
        diagnosis.report(
            failed(
                request,
                Evidence.of(error, "ibv_poll_cq gave " + FieldText.allOf(error.event())),
                List.of()));
      }
    }
    for (Failure failure : diagnosis.openFailures()) {
      diagnosis.report(flushed(failure));
    }
  }

  private static Finding failed(String request, Evidence completion, List<Failure> consequences) {
    long status = completion.sighting().event().get(Completion.STATUS);
    return new Finding(
        KINDS.getOrDefault(status, "completion-error"),
        null,
        Severity.ERROR,
        completion.sighting().epochNanos(),
        request + " failed with " + Status.describe(status) + ". The cause was not determined.",
        List.of(completion),
        consequences,
        ADVICE);
  }

  private static Finding flushed(Failure failure) {
    return new Finding(
        "unexplained-flush",
        null,
        Severity.WARNING,
        failure.firstSeen().epochNanos(),
        "Requests of "
            + failure.queuePair()
            + " were flushed, and nothing recorded says why it left service.",
        List.of(
            Evidence.of(
                failure.firstSeen(), "ibv_poll_cq gave " + Status.describe(Status.FLUSHED))),
        List.of(failure),
        "A queue pair also fails when it refuses a request. Give the peer's recording to diagnose too.");
  }
}
