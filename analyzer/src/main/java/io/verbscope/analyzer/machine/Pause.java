package io.verbscope.analyzer.machine;

import io.verbscope.analyzer.input.Sighting;
import io.verbscope.analyzer.input.Stamp;

/** A time in which a JVM's threads stood still. */
public record Pause(Sighting record, Stamp from, Stamp until) {
  public long nanos() {
    return until.time() - from.time();
  }
}
