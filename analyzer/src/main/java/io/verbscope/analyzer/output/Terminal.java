package io.verbscope.analyzer.output;

import io.verbscope.analyzer.input.Inputs;
import io.verbscope.events.Event;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes lines in which recorded text, such as a thread's name, cannot act as control codes. */
public final class Terminal {
  private static final DateTimeFormatter INSTANT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final int WIDTH = 100;

  private final Writer out;

  public Terminal(Writer out) {
    this.out = out;
  }

  /**
   * Escapes control characters, line separators, and the marks that reverse the text after them.
   */
  public static String harmless(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean reorders = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
      if (Character.isISOControl(c) || reorders) {
        safe.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        safe.append(c);
      }
    }
    return safe.toString();
  }

  static String instant(long epochNanos) {
    return INSTANT.format(Instant.EPOCH.plusNanos(epochNanos));
  }

  /** Such as 06:40:31.123456, in UTC. */
  static String timeOfDay(long epochNanos) {
    String instant = instant(epochNanos);
    return instant.substring(instant.indexOf('T') + 1, instant.length() - "000Z".length());
  }

  static String duration(long nanos) {
    if (nanos < 1_000_000) {
      return String.format(Locale.ROOT, "%.1f us", nanos / 1e3);
    }
    return nanos < 1_000_000_000
        ? String.format(Locale.ROOT, "%.1f ms", nanos / 1e6)
        : String.format(Locale.ROOT, "%.1f s", nanos / 1e9);
  }

  /** A thread by its name, or by its id if it has none, as virtual threads mostly do. */
  static String threadOf(Event event) {
    String name = event.threadName();
    if (name != null && !name.isEmpty()) {
      return name;
    }
    return event.threadId() == 0 ? "-" : "#" + event.threadId();
  }

  /** The width of a column of process labels. */
  static int labelWidth(Inputs inputs) {
    return inputs.sources().stream().mapToInt(source -> source.label().length()).max().orElse(0);
  }

  static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  public void line(String text) throws IOException {
    out.write(harmless(text).stripTrailing());
    out.write('\n');
  }

  /** Writes a paragraph, broken at spaces. */
  void wrapped(String indent, String text) throws IOException {
    StringBuilder line = new StringBuilder(indent);
    for (String word : text.split(" ", -1)) {
      if (line.length() > indent.length() && line.length() + word.length() > WIDTH) {
        line(line.toString());
        line = new StringBuilder(indent);
      }
      line.append(word).append(' ');
    }
    line(line.toString());
  }

  void stack(String indent, @Nullable String frames) throws IOException {
    for (String frame : Objects.requireNonNullElse(frames, "").lines().toList()) {
      line(indent + "at " + frame);
    }
  }

  /** Writes rows with their columns aligned. */
  void table(String indent, List<List<String>> rows) throws IOException {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], harmless(row.get(i)).length());
      }
    }
    for (List<String> row : rows) {
      row(indent, widths, row);
    }
  }

  void row(String indent, int[] widths, List<String> cells) throws IOException {
    StringBuilder line = new StringBuilder(indent);
    for (int i = 0; i < cells.size(); i++) {
      String cell = harmless(cells.get(i));
      line.append(cell).repeat(' ', Math.max(0, widths[i] - cell.length()) + 2);
    }
    line(line.toString());
  }
}
