package io.verbscope.journal.write;

import static java.util.Objects.requireNonNull;

import io.verbscope.journal.format.BatchFile;
import io.verbscope.journal.format.SmallFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Appends batches to the journal's files. */
final class Journal implements AutoCloseable {
  private static final ChronicleFormat.Start START = ChronicleFormat.start();

  private final OwnFolder folder;
  private @Nullable BatchFile file;
  private long fileNumber;
  private long excerpts;
  private long lastExcerpt;

  Journal(OwnFolder folder) {
    this.folder = folder;
  }

  /** It may be tried again after a failure. */
  void append(ByteBuffer batch) throws IOException {
    BatchFile current = file == null ? beginFile() : file;
    long offset = current.length();
    try {
      current.append(batch);
    } catch (NoSuchFileException deletedWithItsFolder) {
      // The drain is about to notice that, and to count what the file had.
      return;
    }
    lastExcerpt = offset;
    if (excerpts++ == 0) {
      noteLastExcerpt(current);
    }
  }

  boolean isFileDeleted() {
    return file != null && file.isDeleted();
  }

  boolean hasFile() {
    return file != null;
  }

  /** Returns the file that has ended. The next batch begins another. */
  BatchFile endFile() {
    BatchFile ended = requireNonNull(file);
    noteLastExcerpt(ended);
    writeForTailers(ended, ended.length(), ChronicleFormat.END_OF_FILE);
    file = null;
    fileNumber++;
    return ended;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      noteLastExcerpt(file);
      file.close();
    }
  }

  private BatchFile beginFile() throws IOException {
    Path journal = folder.journal();
    Path metadata = journal.resolve(ChronicleFormat.METADATA_FILE);
    if (metadata.toFile().length() == 0) {
      SmallFiles.write(metadata, ChronicleFormat.metadata());
    }
    BatchFile next = BatchFile.create(journal.resolve(ChronicleFormat.nameOf(fileNumber)));
    try {
      next.write(0, START.bytes());
    } catch (IOException fault) {
      next.delete();
      throw fault;
    }
    excerpts = 0;
    file = next;
    return next;
  }

  private void noteLastExcerpt(BatchFile current) {
    if (excerpts > 0) {
      writeForTailers(
          current, START.lastExcerptAt(), ChronicleFormat.lastExcerpt(lastExcerpt, excerpts - 1));
    }
  }

  private static void writeForTailers(BatchFile target, long offset, byte[] bytes) {
    try {
      target.write(offset, bytes);
    } catch (IOException fault) {
      // The records are whole without it, and the next batch will meet the same fault.
    }
  }
}
