package io.verbscope.journal.format;

import io.verbscope.events.Event;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Packs events into the batches of a file. Its failures are {@link UncheckedIOException}s. */
public final class BatchWriter {
  private final BatchFile file;
  private final BatchEncoder batch = new BatchEncoder();
  private int ringId = BatchHeader.NO_RING;
  private long ringEnd;
  private boolean isEmpty = true;

  public BatchWriter(BatchFile file) {
    this.file = file;
  }

  /** What the headers say from here on. */
  public void label(int id, long end) {
    if (id != ringId || end != ringEnd) {
      flush();
      ringId = id;
      ringEnd = end;
    }
  }

  public void add(Event event) {
    batch.add(event);
    isEmpty = false;
    if (batch.isFull()) {
      flush();
    }
  }

  public void flush() {
    if (!isEmpty) {
      isEmpty = true;
      try {
        file.appendAs(batch.finish(0, ringId, ringEnd), ringId, ringEnd);
      } catch (IOException fault) {
        throw new UncheckedIOException(fault);
      }
    }
  }
}
