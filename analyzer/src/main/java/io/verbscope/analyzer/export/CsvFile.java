package io.verbscope.analyzer.export;

import io.verbscope.analyzer.output.Terminal;
import java.io.IOException;
import java.io.Writer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes cells as RFC 4180 has them. An absent value is an empty cell. */
final class CsvFile {
  private static final Pattern NOT_TEXT_IN_SPREADSHEETS =
      Pattern.compile("(?is)\\P{L}.*|true|false");

  private final Writer out;
  private final StringBuilder row = new StringBuilder();

  CsvFile(Writer out) {
    this.out = out;
  }

  /** For a value of verbscope's own, which has no comma, quote or line break. */
  CsvFile plain(@Nullable Object value) {
    row.append(value == null ? "" : value).append(',');
    return this;
  }

  CsvFile unsigned(@Nullable Long value) {
    return plain(value == null ? null : Long.toUnsignedString(value));
  }

  /**
   * Quotes do not keep a spreadsheet from taking text for a formula or a number; an apostrophe
   * does.
   */
  CsvFile text(@Nullable String value) {
    if (value == null || value.isEmpty()) {
      return plain(null);
    }
    row.append(NOT_TEXT_IN_SPREADSHEETS.matcher(value).matches() ? "\"'" : "\"");
    String separator = "";
    for (String line : value.split("\n", -1)) {
      row.append(separator).append(Terminal.harmless(line).replace("\"", "\"\""));
      separator = "\n";
    }
    row.append("\",");
    return this;
  }

  void endRow() throws IOException {
    row.setLength(row.length() - 1);
    out.append(row.append("\r\n"));
    row.setLength(0);
  }
}
