package io.verbscope.capture;

/**
 * How to capture.
 *
 * @param burst how many frames can wait to be read
 * @param batched whether an interface may hold frames back for a moment, which loses far fewer
 *     under load
 */
public record SourceSettings(
    int snapLength, int burst, boolean jumbo, Direction direction, boolean batched) {
  public static final int DEFAULT_BURST = 4096;

  /** The ways that frames may be going. */
  public enum Direction {
    BOTH,
    RX,
    TX
  }
}
