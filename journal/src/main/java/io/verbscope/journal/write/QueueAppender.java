package io.verbscope.journal.write;

import static java.util.Objects.requireNonNull;

import io.verbscope.journal.format.BatchFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.wire.DocumentContext;
import org.jspecify.annotations.Nullable;

/** Appends batches to the Chronicle Queue. The only class that knows Chronicle. */
final class QueueAppender implements AutoCloseable {
  // Files grow a block at a time, and an excerpt must fit in a quarter of one.
  private static final int BLOCK_BYTES = 1 << 20;
  // After an excerpt, Chronicle may write two indexes.
  private static final int INDEX_BYTES = 68 << 10;

  private final ChronicleQueue queue;
  private final ExcerptAppender appender;
  private final Consumer<BatchFile> onNewFile;
  private @Nullable BatchFile file;

  /** Chronicle begins a file each hour, so it is given the number of the file as the hour. */
  QueueAppender(Path folder, LongSupplier fileNumber, Consumer<BatchFile> onNewFile) {
    this.onNewFile = onNewFile;
    queue =
        ChronicleQueue.singleBuilder(folder)
            .rollCycle(RollCycles.FAST_HOURLY)
            .timeProvider(() -> TimeUnit.HOURS.toMillis(fileNumber.getAsLong()))
            .blockSize(BLOCK_BYTES)
            .build();
    appender = queue.createAppender();
  }

  /** The file's number has changed. */
  void leaveFile() {
    file = null;
  }

  /** After an {@link IOException}, the queue is as it was. */
  void append(ByteBuffer batch) throws IOException {
    try (DocumentContext excerpt = appender.writingDocument()) {
      Bytes<?> bytes = requireNonNull(excerpt.wire()).bytes();
      try {
        claim(bytes.writePosition(), batch.limit());
      } catch (IOException full) {
        excerpt.rollbackOnClose();
        throw full;
      }
      bytes.write(batch.array(), batch.arrayOffset(), batch.limit());
    }
  }

  @Override
  public void close() {
    queue.close();
  }

  private void claim(long position, int bytes) throws IOException {
    if (file == null) {
      file = BatchFile.open(requireNonNull(appender.currentFile()).toPath());
      onNewFile.accept(file);
    }
    file.claim(position - Integer.BYTES, bytes + INDEX_BYTES);
  }
}
