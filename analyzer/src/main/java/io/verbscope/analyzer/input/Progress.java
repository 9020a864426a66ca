package io.verbscope.analyzer.input;

import java.util.function.DoubleConsumer;
import java.util.function.DoubleSupplier;

/** Tells a watcher now and then how far one reading has come. */
public final class Progress {
  private static final int RECORDS_BETWEEN_REPORTS = 1 << 15;

  private final DoubleConsumer watcher;
  private final DoubleSupplier fractionDone;
  private int records;

  Progress(DoubleConsumer watcher, DoubleSupplier fractionDone) {
    this.watcher = watcher;
    this.fractionDone = fractionDone;
  }

  public void countRecord() {
    if (++records == RECORDS_BETWEEN_REPORTS) {
      records = 0;
      // A file that is still being written can outgrow its size. Only the end is 1.
      watcher.accept(Math.min(fractionDone.getAsDouble(), Math.nextDown(1.0)));
    }
  }

  public void finish() {
    watcher.accept(1);
  }
}
