package io.verbscope.benchmarks.calls;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The time of a call on its own thread. Calls come in bursts with untimed pauses between them,
 * since an unbroken loop on the test double would outrun any drain, and time that instead.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(CallCost.BURST)
@Fork(2)
// On two cores, the compiler takes this long beside the drain.
@Warmup(iterations = 16, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 6, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@State(Scope.Thread)
@AuxCounters(AuxCounters.Type.EVENTS)
@SuppressWarnings("NullAway.Init")
public class CallCost {
  static final int BURST = 2_000;

  private static final long LEAST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final int PAUSE_TO_BURST = 3;
  private static final int MIXED_CALLS = 50;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /**
   * Allocated by the calling thread within the bursts. JMH's profiler would count the drain too.
   */
  public long bytes;

  public long calls;

  @Param Subject subject;

  private Poster poster;
  private long nextId = Poster.FIRST_ID;
  private long burstStart;
  private long bytesBeforeBurst;

  @Setup
  public void open() throws IOException, ReflectiveOperationException {
    poster = subject.open();
    burstStart = System.nanoTime();
  }

  @Setup(Level.Invocation)
  public void pause() {
    long start = System.nanoTime();
    long pause =
        Math.clamp(
            PAUSE_TO_BURST * (start - burstStart), LEAST_PAUSE_NANOS, 10 * LEAST_PAUSE_NANOS);
    // So that the JIT compiles what an application has: posts, completions and empty polls.
    if (poster instanceof Binding binding) {
      for (int i = 0; i < MIXED_CALLS; i++) {
        binding.post(nextId++);
        binding.pollMany(2);
      }
    }
    while (System.nanoTime() - start < pause) {
      Thread.onSpinWait();
    }
    bytesBeforeBurst = THREADS.getCurrentThreadAllocatedBytes();
    burstStart = System.nanoTime();
  }

  @TearDown(Level.Invocation)
  public void count() {
    bytes += THREADS.getCurrentThreadAllocatedBytes() - bytesBeforeBurst;
    calls += BURST;
  }

  @Benchmark
  public void post() {
    poster.postMany(nextId, BURST);
    nextId += BURST;
  }

  @Benchmark
  public void emptyPoll() {
    if (((Binding) poster).pollMany(BURST) != 0) {
      throw new IllegalStateException("a poll was not empty");
    }
  }
}
