package io.verbscope.capture;

/**
 * A captured Ethernet frame.
 *
 * @param stamp the kernel's time for it, in nanoseconds
 * @param bytes its start, up to the snap length
 */
@SuppressWarnings("ArrayRecordComponent")
public record Frame(long stamp, byte[] bytes, int wireLength) {}
