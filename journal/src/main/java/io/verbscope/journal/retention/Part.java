package io.verbscope.journal.retention;

import io.verbscope.journal.format.BatchFile;
import io.verbscope.journal.format.DamagedDataException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A finished file of the journal; or two, if Chronicle failed in the middle of it. */
record Part(List<BatchFile> files, List<Stretch> stretches, long began, long ended) {
  long bytes() {
    return files.stream().mapToLong(BatchFile::length).sum();
  }

  /** Visits each batch once. The one that Chronicle failed on may be in both files. */
  void forEach(BatchFile.Visitor visitor) throws IOException, DamagedDataException {
    AtomicLong next = new AtomicLong(stretches.get(0).firstSequence);
    long end = stretches.get(stretches.size() - 1).endSequence();
    for (BatchFile file : files) {
      file.forEach(
          (header, batch) -> {
            if (header.sequence() < end
                && next.compareAndSet(header.sequence(), header.sequence() + 1)) {
              visitor.visit(header, batch);
            }
          });
    }
    if (next.get() != end) {
      throw new DamagedDataException("batches are missing");
    }
  }
}
