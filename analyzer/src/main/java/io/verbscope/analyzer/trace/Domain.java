package io.verbscope.analyzer.trace;

import org.jspecify.annotations.Nullable;

/** A protection domain. Its identity is the object's, since handles are reused. */
public final class Domain {
  private final @Nullable String device;

  Domain(@Nullable String device) {
    this.device = device;
  }

  /** Null if the calls that would say are missing. */
  public @Nullable String device() {
    return device;
  }
}
