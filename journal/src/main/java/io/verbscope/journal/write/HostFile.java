package io.verbscope.journal.write;

import io.verbscope.events.Event;
import io.verbscope.events.EventType.Kind;
import io.verbscope.events.catalog.HostEvents.HostGap;
import io.verbscope.journal.format.BatchFile;
import io.verbscope.journal.format.BatchWriter;
import io.verbscope.journal.format.DamagedDataException;
import io.verbscope.journal.format.Layout;
import io.verbscope.journal.retention.HostThinning;
import io.verbscope.journal.retention.Windows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Appends the records about the host to a file of their own, as batches framed like the journal's.
 *
 * <p>Every JVM has such records, from its start and for as long as it runs. Plain writes need no
 * mapping, drain or Chronicle, and take no room from a ring.
 */
public final class HostFile {
  private static final int MOST_HELD_BACK = 10_000;

  private final Path path;
  private final long mostBytes;
  private final @Nullable Windows windows;
  private final List<Event> heldBack = new ArrayList<>();
  private @Nullable Event gap;
  private @Nullable BatchFile file;
  private @Nullable BatchWriter out;

  /** One that grows without a limit. */
  public HostFile(Path folder) {
    this(folder, Long.MAX_VALUE, null);
  }

  HostFile(Path folder, long mostBytes, @Nullable Windows windows) {
    path = folder.resolve(Layout.HOST);
    this.mostBytes = mostBytes;
    this.windows = windows;
  }

  /**
   * Once this returns, the events outlive a kill. After a failure, the changes of tables among them
   * are written with the next that can be, and a gap stands for the rest.
   */
  public synchronized void append(List<Event> events) throws IOException {
    try {
      write(events, open());
    } catch (IOException fault) {
      holdBack(events);
      throw fault;
    }
    heldBack.clear();
    gap = null;
  }

  public synchronized void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }

  private void write(List<Event> events, BatchFile target) throws IOException {
    BatchFile.Mark before = target.mark();
    BatchWriter writer = out == null ? new BatchWriter(target) : out;
    out = writer;
    try {
      if (gap != null) {
        writer.add(gap);
      }
      heldBack.forEach(writer::add);
      events.forEach(writer::add);
      writer.flush();
    } catch (UncheckedIOException wrapped) {
      target.reset(before);
      throw wrapped.getCause();
    }
  }

  private void holdBack(List<Event> events) {
    for (Event event : events) {
      if (event.type().kind() == Kind.NOTICE && heldBack.size() < MOST_HELD_BACK) {
        heldBack.add(event);
      } else {
        if (gap == null) {
          gap = new Event(HostGap.TYPE).reset(event.time(), 0).set(HostGap.ENDED, false);
          gap.set(HostGap.REASON, Layout.HOST + " could not be written");
        }
        gap.duration(Math.max(gap.duration(), event.endTime() - gap.time()));
      }
    }
  }

  private BatchFile open() throws IOException {
    if (file == null) {
      file = BatchFile.create(path);
    } else if (windows != null && (file.length() > mostBytes || isMissing(file))) {
      file = rewrite(file, new HostThinning(windows));
      out = null;
    }
    return file;
  }

  // Until the drain has made the folder again, the deleted file takes the records.
  private boolean isMissing(BatchFile open) {
    return open.isDeleted() && path.resolveSibling(Layout.MANIFEST).toFile().exists();
  }

  private BatchFile rewrite(BatchFile old, HostThinning thin) throws IOException {
    BatchFile draft = BatchFile.draftOf(path);
    try {
      thin.copy(old, draft, mostBytes);
      draft.replace(path);
    } catch (IOException | UncheckedIOException | DamagedDataException fault) {
      draft.delete();
      throw new IOException(fault.getMessage(), fault);
    }
    old.close();
    return draft;
  }
}
