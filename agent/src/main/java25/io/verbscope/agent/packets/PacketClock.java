package io.verbscope.agent.packets;

import java.util.concurrent.TimeUnit;

/**
 * Puts the kernel's packet stamps on the monotonic clock. They should be the time of day, but Linux
 * 6.12 gives received soft-RoCE packets the time since boot, and the time of day can be set.
 *
 * @param captureStart no packet is older than this
 * @param epochOffset the time of day less the monotonic time, as it is now
 */
record PacketClock(long captureStart, long epochOffset) {
  // The offset is known only to within the time that it took to read both clocks.
  private static final long SLACK_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  /** The stamp by whichever clock makes it possible, or else the time at which it was read. */
  long timeOf(long stamp, long now) {
    if (isPossible(stamp - epochOffset, now)) {
      return stamp - epochOffset;
    }
    return isPossible(stamp, now) ? stamp : now;
  }

  private boolean isPossible(long time, long now) {
    return time >= captureStart - SLACK_NANOS && time <= now + SLACK_NANOS;
  }
}
