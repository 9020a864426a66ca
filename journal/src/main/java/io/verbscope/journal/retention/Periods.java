package io.verbscope.journal.retention;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A set of times. */
final class Periods {
  private final NavigableMap<Long, Long> endByStart = new TreeMap<>();

  static Periods always() {
    Periods all = new Periods();
    all.add(Long.MIN_VALUE, Long.MAX_VALUE);
    return all;
  }

  void add(long from, long to) {
    long start = from;
    long end = to;
    while (overlap(start, end)) {
      Map.Entry<Long, Long> other = endByStart.floorEntry(end);
      endByStart.remove(other.getKey());
      start = Math.min(start, other.getKey());
      end = Math.max(end, other.getValue());
    }
    endByStart.put(start, end);
  }

  boolean overlap(long from, long to) {
    Map.Entry<Long, Long> latest = endByStart.floorEntry(to);
    return latest != null && latest.getValue() >= from;
  }
}
