package io.verbscope.benchmarks;

import static java.util.Objects.requireNonNull;

import io.verbscope.benchmarks.calls.CallCost;
import io.verbscope.benchmarks.calls.Subject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Has JMH run {@link CallCost}, once for each case however many benchmarks compare with it. */
final class CallTimer {
  /** The methods of {@link CallCost}. */
  enum Call {
    POST("post"),
    EMPTY_POLL("emptyPoll");

    private final String method;

    Call(String method) {
      this.method = method;
    }
  }

  /** Of one call. The time is the median of all forks' iterations. */
  record Cost(double nanos, double bytes) {
    Cost minus(Cost other) {
      return new Cost(nanos - other.nanos, bytes - other.bytes);
    }
  }

  private record Case(Call call, Subject subject, String agentOptions) {}

  private final Workspace workspace;
  private final Map<Case, Cost> known = new HashMap<>();

  CallTimer(Workspace workspace) {
    this.workspace = workspace;
  }

  Cost bare(Call call, Subject subject) throws IOException, RunnerException {
    return costOf(new Case(call, subject, ""));
  }

  /** Nothing is dropped, and any wait for the drain counts against the agent. */
  Cost added(Call call, Subject subject, String agentOptions) throws IOException, RunnerException {
    return costOf(new Case(call, subject, agentOptions + ",overflow=block"))
        .minus(bare(call, subject));
  }

  private Cost costOf(Case wanted) throws IOException, RunnerException {
    Cost cost = known.get(wanted);
    if (cost == null) {
      cost = measure(wanted);
      known.put(wanted, cost);
    }
    return cost;
  }

  private Cost measure(Case wanted) throws IOException, RunnerException {
    Path scratch = workspace.newScratch();
    Options options =
        new OptionsBuilder()
            .include(CallCost.class.getName() + "." + wanted.call.method + "$")
            .param("subject", wanted.subject.name())
            .jvmArgs(workspace.jvmFlags(scratch, wanted.agentOptions).toArray(String[]::new))
            .output(scratch.resolve("jmh.log").toString())
            .shouldFailOnError(true)
            .build();
    RunResult result = new Runner(options).runSingle();
    double calls = counter(result, "calls");
    if (!wanted.agentOptions.isEmpty()) {
      checkRecorded(wanted, (long) calls, Recorded.in(scratch));
    }
    return new Cost(
        result.getPrimaryResult().getStatistics().getPercentile(50),
        counter(result, "bytes") / calls);
  }

  private static void checkRecorded(Case timed, long calls, Recorded recorded) throws IOException {
    boolean whole;
    if (timed.call == Call.POST) {
      whole = recorded.calls() >= calls;
    } else if (timed.subject == Subject.C) {
      // The empty polls of native code are not counted, but the calls between the bursts are there.
      whole = recorded.calls() > 0;
    } else {
      whole = recorded.emptyPolls() >= calls;
    }
    if (!whole || recorded.dropped() > 0) {
      throw new IOException(timed + " timed " + calls + " calls, but there is " + recorded);
    }
  }

  private static double counter(RunResult result, String name) {
    return requireNonNull(result.getSecondaryResults().get(name)).getScore();
  }
}
