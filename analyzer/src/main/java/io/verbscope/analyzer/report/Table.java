package io.verbscope.analyzer.report;

import java.util.List;
import java.util.function.Function;

/** Text in rows and columns. */
record Table(String title, List<String> headings, Part<List<String>> rows) {
  private static final int MOST_BYTES = 8_000;
  private static final int LONGEST_CELL = 300;

  static <T> Table of(
      String title, List<String> headings, List<T> items, Function<T, List<String>> row) {
    return new Table(title, headings, Part.of(items, row.andThen(Table::clip), MOST_BYTES));
  }

  boolean hasRows() {
    return !rows.items().isEmpty() || rows.leftOut() > 0;
  }

  private static List<String> clip(List<String> cells) {
    return cells.stream().map(cell -> PageJson.clip(cell, LONGEST_CELL)).toList();
  }
}
