package io.verbscope.analyzer.input;

/** A moment on one process's monotonic clock. */
public record Stamp(Source source, long time) {
  public Stamp plus(long nanos) {
    return new Stamp(source, time + nanos);
  }

  public long epochNanos() {
    return source.epochNanos(time);
  }
}
