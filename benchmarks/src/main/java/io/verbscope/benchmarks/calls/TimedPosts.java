package io.verbscope.benchmarks.calls;

import java.io.IOException;
import java.time.Duration;
import org.HdrHistogram.Histogram;

/** {@code TimedPosts SUBJECT POSTS_A_SECOND SECONDS}: times each post, and prints percentiles. */
public final class TimedPosts {
  private TimedPosts() {}

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    Poster poster = Subject.valueOf(args[0]).open();
    Histogram nanos = new Histogram(Duration.ofMinutes(1).toNanos(), 2);
    Pace pace =
        new Pace(
            Long.parseLong(args[1]),
            id -> {
              long start = System.nanoTime();
              poster.post(id);
              nanos.recordValue(System.nanoTime() - start);
            });
    pace.warmUp();
    nanos.reset();
    pace.run(Duration.ofSeconds(Long.parseLong(args[2])));

    for (double percentile : new double[] {50, 99.9, 99.99}) {
      System.out.println("p" + percentile + " " + nanos.getValueAtPercentile(percentile));
    }
    System.out.println("all_calls " + pace.stepsTaken());
  }
}
