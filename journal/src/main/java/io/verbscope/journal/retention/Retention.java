package io.verbscope.journal.retention;

import io.verbscope.events.Event;
import io.verbscope.events.EventType.Kind;
import io.verbscope.journal.format.BatchFile;
import io.verbscope.journal.format.Layout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a journal within its budget. The drain tells it of each record, batch and file. */
public final class Retention implements AutoCloseable {
  /** A record may name any of so many of the latest stacks. */
  public static final int REUSED_STACKS = 256;

  private final Budget budget;
  private final Windows windows;
  private final FirstErrors errors = new FirstErrors();
  private final SendLedger sends = new SendLedger();
  private final Pruner pruner;
  private final List<Stretch> stretchesOfPart = new ArrayList<>();
  private Stretch stretch = new Stretch(0, 0);
  private long partBytes;
  private long partBegan = System.nanoTime();

  /** {@code ringBytes} is what all rings together may come to. */
  public Retention(
      Path folder, Budget budget, long ringBytes, Windows windows, Consumer<Throwable> onFault) {
    this.windows = windows;
    this.budget = budget;
    KeptFile kept = new KeptFile(folder.resolve(Layout.KEPT), budget, windows);
    pruner = new Pruner(kept, budget, ringBytes, onFault);
  }

  /** Takes the journal's next record, and returns one that is to be written before it, if any. */
  public @Nullable Event accept(Event event) {
    stretch.add(event);
    if ((event.failed() || event.type().kind() == Kind.CONTROL) && errors.isFirst(event)) {
      windows.addError(stretch.index, event.endTime());
    }
    return sends.accept(event, stretch.index);
  }

  public void endBatch(int bytes) {
    stretch.endBatch(bytes);
    partBytes += bytes + Integer.BYTES;
    if (isStretchFull() && !isPartFull()) {
      endStretch();
    }
  }

  /** Only with a whole stretch: a short one might be all that a window has on one side. */
  public boolean isPartFull() {
    return isStretchFull() && partBytes + budget.stretch() > budget.part();
  }

  /** Whether a further file fits. It waits a moment for the oldest to be removed. */
  public boolean awaitRoom() {
    return pruner.awaitRoom();
  }

  /**
   * Ends the part that the batches so far belong to.
   *
   * @param wasDeleted whether it and all before it are in no folder any more
   * @return what takes its files, once the next part's first batches are written
   */
  public Consumer<List<BatchFile>> endPart(boolean wasDeleted) {
    endStretch();
    List<Stretch> stretches = List.copyOf(stretchesOfPart);
    long began = partBegan;
    stretchesOfPart.clear();
    partBytes = 0;
    partBegan = System.nanoTime();
    return files -> pruner.add(new Part(files, stretches, began, System.nanoTime()), wasDeleted);
  }

  @Override
  public void close() {
    pruner.close();
  }

  private boolean isStretchFull() {
    return stretch.bytes() >= budget.stretch();
  }

  private void endStretch() {
    stretchesOfPart.add(stretch);
    windows.ended(stretch);
    stretch = new Stretch(stretch.index + 1, stretch.endSequence());
  }
}
