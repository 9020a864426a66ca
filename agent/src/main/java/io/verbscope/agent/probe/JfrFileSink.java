package io.verbscope.agent.probe;

import java.nio.ByteBuffer;

/** Writes {@code recording.jfr}. */
public interface JfrFileSink {
  /** For the drain. A dispensable batch has no record that pruning would keep. */
  void add(ByteBuffer batch, boolean dispensable);

  /** Waits for a bounded time until the file is whole, if that is worth it. */
  void close(boolean isWorthWaiting);
}
