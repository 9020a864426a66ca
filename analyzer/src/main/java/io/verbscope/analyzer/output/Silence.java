package io.verbscope.analyzer.output;

import io.verbscope.analyzer.findings.PostMortem;
import io.verbscope.analyzer.trace.Trace;
import java.io.IOException;
import java.util.List;

/** What to say when no recording has a call. */
public final class Silence {
  private Silence() {}

  /** The likely reasons, each once. Empty if there are calls. */
  public static List<String> reasons(Trace trace) {
    if (trace.processes().isEmpty()
        || trace.processes().stream().anyMatch(process -> process.calls().count() > 0)) {
      return List.of();
    }
    return trace.processes().stream()
        .flatMap(process -> process.coverage().reasonsForSilence().stream())
        .distinct()
        .toList();
  }

  /** Whether there is no finding, and neither a call nor a packet that could have given one. */
  public static boolean isTotal(PostMortem result) {
    return result.findings().isEmpty()
        && result.wire().packets() == 0
        && result.trace().processes().stream().allMatch(process -> process.calls().count() == 0);
  }

  static void explain(Trace trace, Terminal terminal) throws IOException {
    List<String> reasons = reasons(trace);
    if (!reasons.isEmpty()) {
      terminal.line("No RDMA calls were seen. The likely reasons:");
      for (String reason : reasons) {
        terminal.wrapped("  ", reason);
      }
    }
  }
}
