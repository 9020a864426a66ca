package io.verbscope.benchmarks;

import io.verbscope.benchmarks.calls.Subject;
import io.verbscope.benchmarks.calls.TimedPosts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * The slowest posts. Writing a mapped page back to disk makes its next store fault, so the disk is
 * synchronized far more often than Linux would do it.
 */
record TailBenchmark(Workspace workspace) {
  private static final int POSTS_A_SECOND = 500_000;
  private static final int SECONDS = 8;
  private static final String EACH_SECOND = "while sleep 1; do sync --file-system .; done";

  void run(Table table) throws IOException, InterruptedException {
    report(table, "shim, without the agent", time(workspace.newScratch(), Subject.SHIM, ""));
    report(table, "with the agent", time(workspace.newScratch(), Subject.SHIM, "jfr=on"));
    report(table, "with the agent, across writebacks", acrossWritebacks(Subject.SHIM, "jfr=on"));
    report(table, "the floor, across writebacks", acrossWritebacks(Subject.FLOOR, ""));
    report(table, "Chronicle, across writebacks", acrossWritebacks(Subject.CHRONICLE, ""));
  }

  private Finished acrossWritebacks(Subject subject, String agentOptions)
      throws IOException, InterruptedException {
    Path scratch = workspace.newScratch();
    Process writebacks =
        new ProcessBuilder("sh", "-c", EACH_SECOND).directory(scratch.toFile()).start();
    try {
      return time(scratch, subject, agentOptions);
    } finally {
      writebacks.destroy();
    }
  }

  private Finished time(Path scratch, Subject subject, String agentOptions)
      throws IOException, InterruptedException {
    return workspace.runJava(
        scratch, agentOptions, TimedPosts.class, subject, POSTS_A_SECOND, SECONDS);
  }

  private static void report(Table table, String what, Finished run) throws IOException {
    table.figure(what + ": median", run.figure("p50.0"), "ns");
    for (String percentile : List.of("p99.9", "p99.99")) {
      table.figure("  " + percentile, run.figure(percentile), "ns");
    }
    if (!Recorded.recordingsIn(run.folder()).isEmpty()) {
      table.atMost(
          "  dropped", run.figure("all_calls") - Recorded.in(run.folder()).calls(), "calls", 0);
    }
  }
}
