package io.verbscope.cli;

import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** One line on a terminal that says how far a long reading has come, and then vanishes. */
final class Progress {
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private final PrintWriter err;
  private final LongSupplier clock;
  private boolean enabled;
  private long due;
  private int pass = 1;
  private boolean shown;

  Progress(PrintWriter err, boolean enabled, LongSupplier clock) {
    this.err = err;
    this.enabled = enabled;
    this.clock = clock;
    due = clock.getAsLong() + QUIET_NANOS;
  }

  /** A fraction of 1 ends a pass over the inputs. */
  void show(double fraction) {
    if (fraction >= 1) {
      clear();
      pass++;
    } else if (enabled && clock.getAsLong() - due >= 0) {
      due = clock.getAsLong() + PERIOD_NANOS;
      err.print(
          "\rverbscope: reading"
              + (pass == 1 ? "" : ", pass " + pass)
              + ": "
              + (int) (100 * fraction)
              + "%\u001b[K");
      err.flush();
      shown = true;
    }
  }

  void clear() {
    if (shown) {
      err.print("\r\u001b[K");
      err.flush();
      shown = false;
    }
  }

  /** Results have begun to appear on the same terminal. */
  void stop() {
    clear();
    enabled = false;
  }
}
