package io.verbscope.analyzer.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.LongStream;

/**
 * Of items that come in any order, keeps the first, the last and those next to some anchors, and
 * counts the others. Items of one time stay in the order in which they came.
 */
final class Excerpt<T> {
  /** An item, and how many were left out just before it. */
  record Kept<T>(T item, long time, long leftOutBefore) {}

  private record Entry<T>(T item, long time, long arrival) implements Comparable<Entry<T>> {
    @Override
    public int compareTo(Entry<T> other) {
      return time != other.time
          ? Long.compare(time, other.time)
          : Long.compare(arrival, other.arrival);
    }
  }

  /** From one anchor up to the next. */
  private final class Stretch {
    final Queue<Entry<T>> earliest = new PriorityQueue<>(Comparator.reverseOrder());
    final Queue<Entry<T>> latest = new PriorityQueue<>();
    final List<Entry<T>> pinned = new ArrayList<>();
    long leftOut;

    void add(Entry<T> entry) {
      Entry<T> rest = entry;
      if (earliest.size() < neighbours || entry.compareTo(earliest.element()) < 0) {
        earliest.add(entry);
        if (earliest.size() <= neighbours) {
          return;
        }
        rest = earliest.remove();
      }
      latest.add(rest);
      if (latest.size() > neighbours) {
        latest.remove();
        leftOut++;
      }
    }
  }

  private final long[] anchors;
  private final int neighbours;
  private final List<Stretch> stretches = new ArrayList<>();
  private long arrivals;

  Excerpt(LongStream anchors, int neighbours) {
    this.anchors = anchors.distinct().sorted().toArray();
    this.neighbours = neighbours;
    for (int i = 0; i <= this.anchors.length; i++) {
      stretches.add(new Stretch());
    }
  }

  boolean isAnchor(long time) {
    return Arrays.binarySearch(anchors, time) >= 0;
  }

  void add(T item, long time) {
    stretchAt(time).add(new Entry<>(item, time, arrivals++));
  }

  /** Adds an item that must stay. Its time is an anchor. */
  void pin(T item, long time) {
    stretchAt(time).pinned.add(new Entry<>(item, time, arrivals++));
  }

  /** In order of time. */
  List<Kept<T>> kept() {
    List<Kept<T>> kept = new ArrayList<>();
    for (Stretch stretch : stretches) {
      List<Entry<T>> entries = new ArrayList<>(stretch.earliest);
      entries.addAll(stretch.pinned);
      entries.addAll(stretch.latest);
      Collections.sort(entries);
      for (Entry<T> entry : entries) {
        boolean followsGap =
            !stretch.latest.isEmpty() && entry.arrival() == stretch.latest.element().arrival();
        kept.add(new Kept<>(entry.item(), entry.time(), followsGap ? stretch.leftOut : 0));
      }
    }
    return kept;
  }

  private Stretch stretchAt(long time) {
    int found = Arrays.binarySearch(anchors, time);
    return stretches.get(found >= 0 ? found + 1 : -found - 1);
  }
}
