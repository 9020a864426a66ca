package io.verbscope.journal.write;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.wire.DocumentContext;

/** Appends batches to the Chronicle Queue. The only class that knows Chronicle. */
final class QueueAppender implements AutoCloseable {
  // Files grow a block at a time, and an excerpt must fit in a quarter of one.
  private static final int BLOCK_BYTES = 1 << 20;

  private final ChronicleQueue queue;
  private final ExcerptAppender appender;

  QueueAppender(Path folder) {
    queue =
        ChronicleQueue.singleBuilder(folder)
            .rollCycle(RollCycles.FAST_HOURLY)
            .blockSize(BLOCK_BYTES)
            .build();
    appender = queue.createAppender();
  }

  void append(ByteBuffer batch) {
    try (DocumentContext excerpt = appender.writingDocument()) {
      Bytes<?> bytes = requireNonNull(excerpt.wire()).bytes();
      bytes.write(batch.array(), batch.arrayOffset(), batch.limit());
    }
  }

  @Override
  public void close() {
    queue.close();
  }
}
