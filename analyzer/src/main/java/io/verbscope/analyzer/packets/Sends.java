package io.verbscope.analyzer.packets;

import io.verbscope.analyzer.input.InputException;
import io.verbscope.analyzer.input.Inputs;
import io.verbscope.analyzer.trace.Request;
import io.verbscope.analyzer.trace.SendRows;
import io.verbscope.analyzer.trace.Trace;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Queue;

/** Every request that the recordings posted for sending, in a temporary file. */
public final class Sends implements Closeable {
  // One that has finished can still lose its PSN, to a post that overlaps its own.
  private static final int HELD_BACK = 4096;

  /** After a send's own columns, its row has two to sort by and one for any use. */
  static final int KEY = SendRows.WIDTH;

  static final int SECOND_KEY = KEY + 1;
  static final int TAG = KEY + 2;
  static final int WIDTH = KEY + 3;

  /** Takes each send in turn, with its row. */
  interface Visitor {
    void visit(Request send, long[] row) throws IOException;
  }

  private final SendRows rows = new SendRows();
  private final RowFile file = new RowFile(SendRows.WIDTH);

  /** Takes in the sends, and returns the trace that they are part of. */
  public Trace read(Inputs recordings) throws InputException, IOException {
    Queue<Request> latest = new ArrayDeque<>();
    Trace trace =
        Trace.of(
            recordings,
            request -> {
              if (request.isSend()) {
                latest.add(request);
              }
              if (latest.size() > HELD_BACK) {
                file.add(rows.rowOf(latest.remove()));
              }
            });
    for (Request send : latest) {
      file.add(rows.rowOf(send));
    }
    return trace;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** In the order in which they finished. */
  void forEach(Visitor visitor) throws IOException {
    for (int block = 0; block < file.blocks(); block++) {
      for (long[] row : file.block(block)) {
        visitor.visit(sendOf(row), row);
      }
    }
  }

  Request sendOf(long[] row) {
    return rows.sendOf(row);
  }

  static long[] withKeys(long[] row, long key, long secondKey, long tag) {
    long[] keyed = Arrays.copyOf(row, WIDTH);
    keyed[KEY] = key;
    keyed[SECOND_KEY] = secondKey;
    keyed[TAG] = tag;
    return keyed;
  }

  static RowSorter newSorter() {
    return new RowSorter(
        WIDTH,
        Comparator.comparingLong((long[] row) -> row[KEY])
            .thenComparingLong(row -> row[SECOND_KEY]));
  }
}
