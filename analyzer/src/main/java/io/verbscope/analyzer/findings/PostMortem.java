package io.verbscope.analyzer.findings;

import io.verbscope.analyzer.flows.Wire;
import io.verbscope.analyzer.input.InputException;
import io.verbscope.analyzer.input.Inputs;
import io.verbscope.analyzer.packets.PacketInputs;
import io.verbscope.analyzer.trace.Calls;
import io.verbscope.analyzer.trace.ProcessTrace;
import io.verbscope.analyzer.trace.QueuePair;
import io.verbscope.analyzer.trace.Refusal;
import io.verbscope.analyzer.trace.Trace;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * All that is concluded from some inputs.
 *
 * @param undiagnosedFailures calls that failed, and are in no finding
 * @param undiagnosedUnreturned calls that never returned, and are in no finding
 */
public record PostMortem(
    Trace trace,
    Wire wire,
    List<Finding> findings,
    long undiagnosedFailures,
    long undiagnosedUnreturned) {
  public static PostMortem of(Inputs inputs, Consumer<String> warnings)
      throws InputException, IOException {
    return of(inputs, Trace.of(inputs), warnings);
  }

  /** For a trace of these inputs. */
  public static PostMortem of(Inputs inputs, Trace trace, Consumer<String> warnings)
      throws InputException, IOException {
    Wire wire =
        Wire.isAmong(inputs, trace) ? Wire.of(PacketInputs.of(inputs), warnings) : Wire.none();
    Diagnosis diagnosis = Diagnosis.of(trace, wire);
    long failures = 0;
    long unreturned = 0;
    for (ProcessTrace process : trace.processes()) {
      Calls calls = process.calls();
      failures += calls.failures();
      failures -=
          calls.failed().stream()
              .filter(call -> Calls.isFailure(call.event()) && diagnosis.isTold(call.call()))
              .count();
      unreturned += calls.unreturned().stream().filter(call -> !diagnosis.isTold(call)).count();
    }
    for (QueuePair queuePair : trace.queuePairs()) {
      Refusal refusal = queuePair.activity().refusal();
      failures -=
          refusal != null && diagnosis.isTold(refusal.post()) ? queuePair.activity().refusals() : 0;
    }
    return new PostMortem(trace, wire, diagnosis.findings(), Math.max(0, failures), unreturned);
  }

  public PostMortem only(Predicate<Finding> wanted) {
    return new PostMortem(
        trace,
        wire,
        findings.stream().filter(wanted).toList(),
        undiagnosedFailures,
        undiagnosedUnreturned);
  }

  public boolean hasError() {
    return findings.stream().anyMatch(finding -> finding.severity() == Finding.Severity.ERROR);
  }
}
