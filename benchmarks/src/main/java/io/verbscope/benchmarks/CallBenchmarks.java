package io.verbscope.benchmarks;

import static io.verbscope.benchmarks.CallTimer.Call.EMPTY_POLL;
import static io.verbscope.benchmarks.CallTimer.Call.POST;

import io.verbscope.benchmarks.CallTimer.Call;
import io.verbscope.benchmarks.CallTimer.Cost;
import io.verbscope.benchmarks.calls.Subject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.openjdk.jmh.runner.RunnerException;

/** What a call costs its own thread. */
final class CallBenchmarks {
  private static final String BOTH_SINKS = "jfr=on";
  private static final double MOST_TIMES_THE_FLOOR = 1.5;
  private static final double MOST_TIMES_THE_SHIM = 1.5;
  private static final double MOST_NANOS_ON_AN_EMPTY_POLL = 3;
  private static final double MOST_NANOS_BEYOND_C = 15;
  private static final int UFTRACE_RUNS = 3;
  private static final long LEAST_TRACE_BYTES = 16 << 20;

  private final Workspace workspace;
  private final CallTimer timer;

  CallBenchmarks(Workspace workspace) {
    this.workspace = workspace;
    timer = new CallTimer(workspace);
  }

  void post(Table table) throws IOException, RunnerException, InterruptedException {
    Cost added = addedToShim();
    table.figure("shim, without the agent", timer.bare(POST, Subject.SHIM).nanos(), "ns");
    table.figure("added by the agent", added.nanos(), "ns");
    table.atMost("  allocated", added.bytes(), "bytes", 0);

    double floor = timer.bare(POST, Subject.FLOOR).nanos();
    table.figure("the floor", floor, "ns");
    table.atMost("  agent / floor", added.nanos() / floor, "times", MOST_TIMES_THE_FLOOR);
    compare(table, "a bare JFR event", timer.bare(POST, Subject.JFR_EVENT).nanos());
    compare(table, "a direct Chronicle append", timer.bare(POST, Subject.CHRONICLE).nanos());
    compare(table, "uftrace, without arguments", Runs.median(UFTRACE_RUNS, this::addedByUftrace));
  }

  void bindings(Table table) throws IOException, RunnerException {
    table.figure("added to the shim's post", addedToShim().nanos(), "ns");
    compareWithShim(table, "FFM post", Subject.FFM);
    compareWithShim(table, "DiSNI post", Subject.DISNI);
  }

  void jucx(Table table) throws IOException, RunnerException {
    table.figure("added to the shim's post", addedToShim().nanos(), "ns");
    compareWithShim(table, "implicit put", Subject.JUCX_IMPLICIT_PUT);
    compareWithShim(table, "put with its completion and callback", Subject.JUCX_PUT);

    double roundTrip = timer.bare(POST, Subject.JUCX_PING_PONG).nanos();
    double added = timer.added(POST, Subject.JUCX_PING_PONG, BOTH_SINKS).nanos();
    table.figure("ping-pong over shared memory, without the agent", roundTrip, "ns");
    table.figure("  with the agent", roundTrip + added, "ns");
    table.figure("  with / without", (roundTrip + added) / roundTrip, "times");
  }

  void poll(Table table) throws IOException, RunnerException {
    for (Subject subject : List.of(Subject.SHIM, Subject.FFM, Subject.DISNI)) {
      table.figure(
          "empty poll, " + subject + ", without the agent",
          timer.bare(EMPTY_POLL, subject).nanos(),
          "ns");
      Cost added = timer.added(EMPTY_POLL, subject, BOTH_SINKS);
      table.atMost("  added by the agent", added.nanos(), "ns", MOST_NANOS_ON_AN_EMPTY_POLL);
      table.figure("  allocated", added.bytes(), "bytes");
    }
  }

  void shim(Table table) throws IOException, RunnerException {
    for (Call call : Call.values()) {
      double inC = timer.bare(call, Subject.C).nanos();
      table.figure(nameOf(call) + " in C", inC, "ns");
      table.atMost(
          "  more through the shim's objects",
          timer.bare(call, Subject.SHIM).nanos() - inC,
          "ns",
          MOST_NANOS_BEYOND_C);
      table.atMost(
          "  more through its raw functions",
          timer.bare(call, Subject.RAW_SHIM).nanos() - inC,
          "ns",
          MOST_NANOS_BEYOND_C);
    }
  }

  void nativeCalls(Table table) throws IOException, RunnerException {
    for (Call call : Call.values()) {
      table.figure(
          nameOf(call) + " by a C library, without the agent",
          timer.bare(call, Subject.C).nanos(),
          "ns");
      Cost added = timer.added(call, Subject.C, BOTH_SINKS + ",native=on");
      table.figure("  added by native=on", added.nanos(), "ns");
      table.figure("  allocated", added.bytes(), "bytes");
    }
  }

  private static String nameOf(Call call) {
    return call == POST ? "post" : "empty poll";
  }

  private Cost addedToShim() throws IOException, RunnerException {
    return timer.added(POST, Subject.SHIM, BOTH_SINKS);
  }

  private void compare(Table table, String peer, double nanos) throws IOException, RunnerException {
    table.figure(peer, nanos, "ns");
    table.below("  agent / that", addedToShim().nanos() / nanos, "times", 1);
  }

  private void compareWithShim(Table table, String what, Subject subject)
      throws IOException, RunnerException {
    table.figure(what + ", without the agent", timer.bare(POST, subject).nanos(), "ns");
    Cost added = timer.added(POST, subject, BOTH_SINKS);
    table.figure("  added by the agent", added.nanos(), "ns");
    table.atMost(
        "  that / the shim's", added.nanos() / addedToShim().nanos(), "times", MOST_TIMES_THE_SHIM);
    table.atMost("  allocated", added.bytes(), "bytes", 0);
  }

  private double addedByUftrace() throws IOException, InterruptedException {
    Path scratch = workspace.newScratch();
    double bare = Finished.run(scratch, 0, workspace.program("loop")).figure("nanos");
    double traced =
        Finished.run(
                scratch,
                0,
                "uftrace",
                "record",
                "--force",
                "--no-libcall",
                "--no-event",
                workspace.program("traceable-loop"))
            .figure("nanos");
    if (Folders.bytesIn(scratch) < LEAST_TRACE_BYTES) {
      throw new IOException("uftrace did not record the posts");
    }
    return traced - bare;
  }
}
