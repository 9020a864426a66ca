package io.verbscope.journal.write;

import io.verbscope.journal.format.BatchFile;
import io.verbscope.journal.format.Layout;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The journal's files: Chronicle's, or where that cannot run, plain ones with the same framing. */
final class Journal implements AutoCloseable {
  private static final int START_OF_A_FILE_BYTES = 256 << 10;

  private final OwnFolder folder;
  private final Consumer<Throwable> onFault;
  private final List<BatchFile> current = new ArrayList<>();
  private final List<BatchFile> finished = new ArrayList<>();
  private @Nullable QueueAppender queue;
  private @Nullable BatchFile plain;
  private boolean chronicleHasFailed;
  private long fileNumber;

  Journal(OwnFolder folder, Consumer<Throwable> onFault) {
    this.folder = folder;
    this.onFault = onFault;
  }

  /** It may be tried again after a failure. */
  void append(ByteBuffer batch) throws IOException {
    if (current.isEmpty()) {
      requireRoomForAFile();
    }
    if (!chronicleHasFailed) {
      try {
        queue().append(batch);
        return;
      } catch (RuntimeException | LinkageError | InternalError | AssertionError fault) {
        chronicleHasFailed = true;
        closeQueue();
        onFault.accept(new Setback("writing the journal without Chronicle Queue", fault));
      }
    }
    plain().append(batch);
  }

  /** The next batch begins another file. */
  void endFile(boolean wasDeleted) {
    finished.addAll(current);
    current.clear();
    plain = null;
    fileNumber++;
    if (wasDeleted) {
      closeQueue();
    } else if (queue != null) {
      queue.leaveFile();
    }
  }

  /** Only after a batch in the next file, with which Chronicle closes the one before. */
  List<BatchFile> takeFinished() throws IOException {
    List<BatchFile> files = List.copyOf(finished);
    finished.clear();
    for (BatchFile file : files) {
      file.trim();
    }
    return files;
  }

  @Override
  public void close() throws IOException {
    closeQueue();
    endFile(false);
    for (BatchFile file : takeFinished()) {
      file.close();
    }
  }

  // Chronicle writes the start of a file before its blocks can be claimed.
  private void requireRoomForAFile() throws IOException {
    BatchFile trial = BatchFile.create(folder.journal().resolve("room"));
    try {
      trial.claim(0, START_OF_A_FILE_BYTES);
    } finally {
      trial.delete();
    }
  }

  private QueueAppender queue() throws IOException {
    if (queue == null) {
      queue = new QueueAppender(folder.journal(), () -> fileNumber, current::add);
    }
    return queue;
  }

  private BatchFile plain() throws IOException {
    if (plain == null) {
      // Its name sorts after Chronicle's, and by its number.
      String digits = Long.toString(1_000_000_000 + fileNumber).substring(1);
      plain = BatchFile.create(folder.journal().resolve("plain-" + digits + Layout.BATCHES_SUFFIX));
      current.add(plain);
    }
    return plain;
  }

  private void closeQueue() {
    QueueAppender open = queue;
    queue = null;
    try {
      if (open != null) {
        open.close();
      }
    } catch (RuntimeException | LinkageError | InternalError fault) {
      // Its files are whole without that.
    }
  }
}
