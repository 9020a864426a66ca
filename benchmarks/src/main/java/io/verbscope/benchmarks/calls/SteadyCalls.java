package io.verbscope.benchmarks.calls;

import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * {@code SteadyCalls CALLS_A_SECOND SECONDS}: posts and polls through the shim, under the agent.
 */
public final class SteadyCalls {
  private static final int CALLS_A_STEP = 2;

  private SteadyCalls() {}

  public static void main(String[] args) {
    Binding shim = new ShimBinding();
    Pace pace =
        new Pace(
            Long.parseLong(args[0]) / CALLS_A_STEP,
            id -> {
              shim.post(id);
              if (shim.poll() != 1) {
                throw new IllegalStateException("no completion");
              }
            });
    pace.warmUp();

    long stepsBefore = pace.stepsTaken();
    long drainBefore = drainCpuNanos();
    long start = System.nanoTime();
    pace.run(Duration.ofSeconds(Long.parseLong(args[1])));
    double seconds = (System.nanoTime() - start) / 1e9;
    long calls = (pace.stepsTaken() - stepsBefore) * CALLS_A_STEP;

    System.out.println("rate " + calls / seconds);
    System.out.println("drain_nanos " + (double) (drainCpuNanos() - drainBefore) / calls);
    System.out.println("all_calls " + pace.stepsTaken() * CALLS_A_STEP);
  }

  private static long drainCpuNanos() {
    Thread drain =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().equals("verbscope-drain"))
            .findAny()
            .orElseThrow();
    return ManagementFactory.getThreadMXBean().getThreadCpuTime(drain.threadId());
  }
}
