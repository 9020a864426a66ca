package io.verbscope.analyzer.export;

import java.io.IOException;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * One track as Perfetto shows it. Slices that overlap without nesting need tracks of their own in
 * the file, which it merges by their name.
 */
final class Lanes {
  /** The end of a slice that has none. */
  static final long NEVER = Long.MAX_VALUE;

  private record Lane(long track, long busyUntil) {}

  private final PerfettoFile file;
  private final long parent;
  private final String name;
  private final Queue<Lane> lanes = new PriorityQueue<>(Comparator.comparingLong(Lane::busyUntil));

  Lanes(PerfettoFile file, long parent, String name) {
    this.file = file;
    this.parent = parent;
    this.name = name;
  }

  /** Writes the slice that has just been described to the file. */
  void place(long start, long end) throws IOException {
    Lane earliest = lanes.peek();
    boolean isFree = earliest != null && earliest.busyUntil <= start;
    long track = isFree ? lanes.remove().track : file.track(parent, name);
    if (end <= start) {
      file.instant(track, start);
    } else {
      file.begin(track, start);
      if (end != NEVER) {
        file.end(track, end);
      }
    }
    lanes.add(new Lane(track, Math.max(start, end)));
  }
}
