package io.verbscope.analyzer.input;

import io.verbscope.journal.format.Manifest;
import io.verbscope.journal.read.Recording;

/** One recording among those that are read together. */
public final class Source {
  private final Recording recording;
  private final String label;
  private final long epochOffset;

  Source(Recording recording, String label, long epochOffset) {
    this.recording = recording;
    this.label = label;
    this.epochOffset = epochOffset;
  }

  public Recording recording() {
    return recording;
  }

  public Manifest manifest() {
    return recording.manifest();
  }

  /** A short name for the process, such as {@code RegionServer[138]}, unique among the sources. */
  public String label() {
    return label;
  }

  /** A record's time as nanoseconds since 1970, by its own host's clock. */
  public long epochNanos(long time) {
    return time + epochOffset;
  }

  /** Whether times in the two prove an order. Hosts' clocks differ by an unknown amount. */
  public boolean sharesClockWith(Source other) {
    String clock = manifest().clockId();
    return equals(other) || (!clock.isEmpty() && clock.equals(other.manifest().clockId()));
  }

  @Override
  public String toString() {
    return label;
  }
}
