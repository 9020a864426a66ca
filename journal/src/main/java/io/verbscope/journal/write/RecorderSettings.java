package io.verbscope.journal.write;

import io.verbscope.journal.retention.Budget;

/**
 * How a recorder buffers, and how much it keeps.
 *
 * @param ringBytes a power of two
 * @param blockWhenFull wait for the drain rather than drop records
 * @param dataShare the part of the time, from 0 to 1, in which the data path's successes are
 *     recorded
 */
public record RecorderSettings(
    int ringBytes, boolean blockWhenFull, Budget budget, double dataShare) {
  public static final RecorderSettings DEFAULT = new RecorderSettings(4 << 20, false);

  public RecorderSettings(int ringBytes, boolean blockWhenFull) {
    this(ringBytes, blockWhenFull, Budget.DEFAULT, 1);
  }
}
