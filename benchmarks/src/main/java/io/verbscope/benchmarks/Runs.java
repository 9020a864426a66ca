package io.verbscope.benchmarks;

import java.io.IOException;
import java.util.Arrays;

/** Repeats a measurement. */
final class Runs {
  interface Measurement {
    double take() throws IOException, InterruptedException;
  }

  private Runs() {}

  static double median(int runs, Measurement measurement) throws IOException, InterruptedException {
    double[] figures = new double[runs];
    for (int i = 0; i < runs; i++) {
      figures[i] = measurement.take();
    }
    Arrays.sort(figures);
    return figures[runs / 2];
  }
}
