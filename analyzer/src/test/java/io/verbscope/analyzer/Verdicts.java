package io.verbscope.analyzer;

import io.verbscope.analyzer.findings.Diagnosis;
import io.verbscope.analyzer.findings.Finding;
import io.verbscope.analyzer.output.FindingsText;
import io.verbscope.analyzer.trace.Trace;
import java.util.List;

/** Findings in a few words. */
final class Verdicts {
  private Verdicts() {}

  static List<Finding> findingsOf(BuiltProcess... processes) throws Exception {
    return Diagnosis.of(Trace.of(BuiltProcess.open(processes)));
  }

  /** Such as "error: no-response, cause port-down". */
  static List<String> of(BuiltProcess... processes) throws Exception {
    return findingsOf(processes).stream().map(FindingsText::titleOf).toList();
  }
}
