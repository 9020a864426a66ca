package io.verbscope.journal.write;

/**
 * How a recorder buffers.
 *
 * @param ringBytes a power of two
 * @param blockWhenFull wait for the drain rather than drop records
 */
public record RecorderSettings(int ringBytes, boolean blockWhenFull) {
  public static final RecorderSettings DEFAULT = new RecorderSettings(4 << 20, false);
}
