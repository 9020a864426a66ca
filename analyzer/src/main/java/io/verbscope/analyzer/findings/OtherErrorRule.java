package io.verbscope.analyzer.findings;

import static java.util.Objects.requireNonNull;

import io.verbscope.analyzer.input.Sighting;
import io.verbscope.analyzer.trace.ProcessTrace;
import io.verbscope.analyzer.trace.Request;
import io.verbscope.analyzer.trace.Status;
import io.verbscope.events.catalog.WorkEvents.Completion;
import java.util.List;
import java.util.Map;

/**
 * {@code completion-error}: a status that no other rule is for. Also the errors of queue pairs that
 * the recording does not have. None is passed over.
 */
final class OtherErrorRule implements Rule {
  private static final String KIND = "completion-error";
  private static final Map<Long, String> KINDS =
      Map.of(
          Status.LOCAL_PROTECTION, "local-protection",
          Status.INVALID_REQUEST, "invalid-request",
          Status.REMOTE_ACCESS, "remote-access",
          Status.REMOTE_OPERATION, "remote-operation",
          Status.RETRIES_EXCEEDED, NoResponseRule.KIND,
          Status.RNR_RETRIES_EXCEEDED, ReceiverNotReadyRule.KIND);

  @Override
  public void examine(Diagnosis diagnosis) {
    diagnosis.forOpenErrors(
        error -> {
          long status = requireNonNull(error.status());
          if (status == Status.LOCAL_LENGTH
              && "RECV".equals(error.operation())
              && error.isCertain()) {
            String advice =
                "Post receives that hold the longest message; a datagram needs 40 bytes more.";
            diagnosis.report(
                "invalid-request",
                error,
                new Verdict(
                    "receive-too-small",
                    "A message came that was longer than its " + error.length() + " bytes.",
                    List.of(),
                    advice));
          } else if (status != Status.RETRIES_EXCEEDED) {
            diagnosis.report(KIND, error, unexplained(error).distinguishedBy(status));
          }
        });
    for (ProcessTrace process : diagnosis.trace().processes()) {
      process.strayErrors().forEach(error -> diagnosis.report(stray(error)));
    }
  }

  private static Verdict unexplained(Request error) {
    boolean alone = error.queuePair().peer() == null;
    return Verdict.open(
        "The cause was not determined.",
        (alone ? "Give the peer's recording to diagnose too. " : "")
            + "'verbscope trace --qp "
            + error.queuePair().number()
            + "' shows the requests around it, and the kernel's log may explain its vendor_err.");
  }

  private static Draft stray(Sighting error) {
    Long number = error.event().find(Completion.QP_NUM);
    long status = error.event().get(Completion.STATUS);
    String place = error.source() + (number == null ? "" : " qp " + number);
    Verdict verdict =
        Verdict.open(
            "The recording does not tie it to a queue pair's creation.",
            "Start the process with -javaagent, and have extended completion queues report"
                + " qp_num.");
    return new Draft(
        KINDS.getOrDefault(status, KIND),
        place,
        "A request of " + place + " failed with " + Status.describe(status) + ".",
        Words.record(error),
        verdict.distinguishedBy(status));
  }
}
