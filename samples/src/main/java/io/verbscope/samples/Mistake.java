package io.verbscope.samples;

import java.util.List;
import java.util.Locale;

/** What {@link RegionServer} gets wrong about the region that its client reads. */
enum Mistake {
  NONE,
  /** Deregisters it while the client still uses it. */
  DEREGISTER,
  /** Tells the client a key that it never had. */
  WRONG_KEY,
  /** Tells the client that it is longer than it is. */
  WRONG_LENGTH,
  /** Registers it without the right to read it. */
  NOT_READABLE,
  /** Registers it in another protection domain than the queue pair's. */
  OTHER_DOMAIN;

  static Mistake named(String name) {
    for (Mistake mistake : values()) {
      if (mistake.toString().equals(name)) {
        return mistake;
      }
    }
    throw new IllegalArgumentException("The mistakes are " + List.of(values()) + ", not " + name);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
