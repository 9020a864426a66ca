package io.verbscope.cli.damage;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Assertions;

/**
 * Runs a trial with a few fixed seeds. {@code -Dverbscope.fuzz=SECONDS} runs it for that long with
 * new seeds instead, and {@code -Dverbscope.fuzz.seed=SEED} repeats one.
 */
public final class Trials {
  private static final String SEED = "verbscope.fuzz.seed";
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** Makes one input, and fails if it is met badly. */
  public interface Trial {
    void run(SplittableRandom random) throws Exception;
  }

  private final Trial trial;
  // The first failure of each kind, so that one long run shows them all.
  private final Map<String, AssertionError> failures = new LinkedHashMap<>();

  private Trials(Trial trial) {
    this.trial = trial;
  }

  public static void run(String subject, int quickCount, Trial trial) {
    Trials trials = new Trials(trial);
    Long seed = Long.getLong(SEED);
    Long seconds = Long.getLong("verbscope.fuzz");
    if (seed != null) {
      trials.attempt(seed);
    } else if (seconds != null) {
      System.out.println(subject + ": " + trials.runFor(Duration.ofSeconds(seconds)) + " trials");
    } else {
      for (int i = 0; i < quickCount; i++) {
        trials.attempt(i);
      }
    }
    if (!trials.failures.isEmpty()) {
      AssertionError all = new AssertionError(subject + " failed: " + trials.failures.keySet());
      trials.failures.values().forEach(all::addSuppressed);
      throw all;
    }
  }

  /** Then nothing can be asked of the trials' variety. */
  static boolean repeatsOne() {
    return Long.getLong(SEED) != null;
  }

  private long runFor(Duration duration) {
    SplittableRandom seeds = new SplittableRandom();
    long start = System.nanoTime();
    long count = 0;
    while (System.nanoTime() - start < duration.toNanos()) {
      attempt(seeds.nextLong());
      count++;
    }
    return count;
  }

  private void attempt(long seed) {
    try {
      Assertions.assertTimeoutPreemptively(PATIENCE, () -> trial.run(new SplittableRandom(seed)));
    } catch (Exception | AssertionError failure) {
      String kind = failure.toString().replaceAll("\\s+", " ");
      failures.putIfAbsent(
          kind.substring(0, Math.min(kind.length(), 200)),
          new AssertionError("with -Dverbscope.fuzz.seed=" + seed, failure));
    }
  }
}
