package io.verbscope.analyzer.packets;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A merge sort through a {@link RowFile}. Equal rows keep their order. */
final class RowSorter implements Closeable {
  private static final int RUN_ROWS = 1 << 15;

  /** Sorted rows, in neighbouring blocks. */
  private final class Run {
    final int endBlock;
    int nextBlock;
    Iterator<long[]> rest = Collections.emptyIterator();
    long[] head = {};

    Run(int firstBlock, int endBlock) {
      nextBlock = firstBlock;
      this.endBlock = endBlock;
    }

    void queueNextRow() throws IOException {
      if (!rest.hasNext() && nextBlock < endBlock) {
        rest = file.block(nextBlock++).iterator();
      }
      if (rest.hasNext()) {
        head = rest.next();
        runs.add(this);
      }
    }
  }

  private final RowFile file;
  private final Comparator<long[]> order;
  private final List<long[]> unsorted = new ArrayList<>();
  private final Queue<Run> runs;

  RowSorter(int width, Comparator<long[]> order) {
    file = new RowFile(width);
    this.order = order;
    runs =
        new PriorityQueue<>(
            Comparator.comparing((Run run) -> run.head, order)
                .thenComparingInt(run -> run.endBlock));
  }

  void add(long[] row) throws IOException {
    unsorted.add(row);
    if (unsorted.size() == RUN_ROWS) {
      endRun();
    }
  }

  /** Takes out the least row; null at the end. */
  long @Nullable [] next() throws IOException {
    if (!unsorted.isEmpty()) {
      endRun();
    }
    Run least = runs.poll();
    if (least == null) {
      return null;
    }
    long[] row = least.head;
    least.queueNextRow();
    return row;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private void endRun() throws IOException {
    unsorted.sort(order);
    file.endBlock();
    int firstBlock = file.blocks();
    for (long[] row : unsorted) {
      file.add(row);
    }
    unsorted.clear();
    new Run(firstBlock, file.blocks()).queueNextRow();
  }
}
