package io.verbscope.analyzer.trace;

import io.verbscope.analyzer.input.Sighting;

/** A send, and the receive that it filled at the other end. */
public record Delivery(Request send, Request receive) {
  /** How long the send took once those before it were done. */
  public long waitNanos() {
    Sighting completion = send.completion();
    return completion == null ? 0 : completion.event().time() - send.waitingSince().time();
  }
}
