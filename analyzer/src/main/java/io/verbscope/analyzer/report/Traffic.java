package io.verbscope.analyzer.report;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One queue's requests, or one direction's packets, over time. */
final class Traffic {
  /** How one ended. A NAK counts as failed. */
  enum Fate {
    FINE,
    FAILED,
    FLUSHED,
    UNKNOWN
  }

  /**
   * A column for each member of the cells.
   *
   * @param span from the cell's first beginning to its last
   * @param reach from its first beginning to its last end
   * @param operation an index into {@code operations}, or -1 for several
   * @param mean latency, or -1 without any
   */
  record View(
      long width,
      List<String> operations,
      List<Long> from,
      List<Long> span,
      List<Long> reach,
      List<Long> count,
      List<Long> failed,
      List<Long> flushed,
      List<Long> unknown,
      List<Long> operation,
      List<Long> mean,
      List<Long> longest) {}

  private static final class Cell extends Bins.Cell<Cell> {
    long count;
    long failed;
    long flushed;
    long unknown;
    long lastEnd = Long.MIN_VALUE;
    long timed;
    double latencies;
    long longest = -1;
    @Nullable String operation;

    @Override
    void absorb(Cell other) {
      count += other.count;
      failed += other.failed;
      flushed += other.flushed;
      unknown += other.unknown;
      lastEnd = Math.max(lastEnd, other.lastEnd);
      timed += other.timed;
      latencies += other.latencies;
      longest = Math.max(longest, other.longest);
      operation = Objects.equals(operation, other.operation) ? operation : null;
    }
  }

  private final Bins<Cell> bins;

  Traffic(int mostCells) {
    bins = new Bins<>(mostCells, Cell::new);
  }

  void add(long start, long end, String operation, Fate fate, @Nullable Long latency) {
    Cell cell = bins.at(start);
    cell.operation = cell.count == 0 || operation.equals(cell.operation) ? operation : null;
    cell.count++;
    switch (fate) {
      case FAILED -> cell.failed++;
      case FLUSHED -> cell.flushed++;
      case UNKNOWN -> cell.unknown++;
      case FINE -> {}
    }
    cell.lastEnd = Math.max(cell.lastEnd, end);
    if (latency != null && latency >= 0) {
      cell.timed++;
      cell.latencies += latency;
      cell.longest = Math.max(cell.longest, latency);
    }
  }

  /** Null if there was none. */
  @Nullable View view() {
    List<Cell> cells = bins.cells();
    if (cells.isEmpty()) {
      return null;
    }
    List<String> operations =
        cells.stream().map(cell -> cell.operation).filter(Objects::nonNull).distinct().toList();
    return new View(
        bins.width(),
        operations,
        column(cells, cell -> cell.from),
        column(cells, cell -> cell.until - cell.from),
        column(cells, cell -> cell.lastEnd - cell.from),
        column(cells, cell -> cell.count),
        column(cells, cell -> cell.failed),
        column(cells, cell -> cell.flushed),
        column(cells, cell -> cell.unknown),
        column(cells, cell -> cell.operation == null ? -1L : operations.indexOf(cell.operation)),
        column(cells, cell -> cell.timed == 0 ? -1 : Math.round(cell.latencies / cell.timed)),
        column(cells, cell -> cell.longest));
  }

  private static List<Long> column(List<Cell> cells, Function<Cell, Long> member) {
    return cells.stream().map(member).toList();
  }
}
