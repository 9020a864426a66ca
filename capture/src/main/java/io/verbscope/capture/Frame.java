package io.verbscope.capture;

/**
 * A captured Ethernet frame.
 *
 * @param bytes its start, up to the snap length
 */
@SuppressWarnings("ArrayRecordComponent")
public record Frame(long epochNanos, byte[] bytes, int wireLength) {}
