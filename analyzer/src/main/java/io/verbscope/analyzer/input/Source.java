package io.verbscope.analyzer.input;

import io.verbscope.journal.format.Manifest;
import io.verbscope.journal.read.EventReader;
import io.verbscope.journal.read.Recording;
import java.nio.file.Path;

/** One recording among those that are read together. */
public final class Source {
  private final Found found;
  private final String label;
  private final HostClock clock;

  Source(Found found, String label, HostClock clock) {
    this.found = found;
    this.label = label;
    this.clock = clock;
  }

  /** A fresh reader, at the first event. */
  public EventReader events() {
    return found.recording().events();
  }

  /** The recording's folder, or the JFR file. In an archive it is a temporary copy. */
  public Path location() {
    return found.location();
  }

  /** The location as the user knows it, for messages. */
  public String locationName() {
    return found.name();
  }

  /** Whether it was read from a JFR file, and not from a journal. */
  public boolean isJfr() {
    return found.isJfr();
  }

  Recording recording() {
    return found.recording();
  }

  public Manifest manifest() {
    return found.recording().manifest();
  }

  /** A short name for the process, such as {@code RegionServer[138]}, unique among the sources. */
  public String label() {
    return label;
  }

  public HostClock clock() {
    return clock;
  }

  /** Whether times in the two prove an order. Hosts' clocks differ by an unknown amount. */
  public boolean sharesClockWith(Source other) {
    return clock.equals(other.clock);
  }

  @Override
  public String toString() {
    return label;
  }
}
