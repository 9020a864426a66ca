package io.verbscope.analyzer.machine;

/** What a port's counter means. {@link Driver} has their names. */
public enum Counters {
  /** The link itself failed or garbled bits. */
  LINK,
  /** Packets were dropped, sent again or out of sequence. */
  LOSS,
  /** An answer did not come in time, for whatever reason. */
  TIMEOUT,
  NOT_READY,
  CONGESTION
}
