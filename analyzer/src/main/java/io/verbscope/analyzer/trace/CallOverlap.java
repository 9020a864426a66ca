package io.verbscope.analyzer.trace;

import io.verbscope.events.Event;
import java.util.ArrayList;
import java.util.List;

/** Notices posts to one queue that overlap in time, which leaves their order unknown. */
final class CallOverlap {
  private final List<Request> latestCall = new ArrayList<>();
  private long busyUntil = Long.MIN_VALUE;
  private boolean overlapping;

  /**
   * Returns whether the request's place is in doubt. If so, the call before loses its place too.
   */
  boolean note(Request request, Event post) {
    if (post.get(Request.fieldsOf(post).chainIndex()) == 0) {
      overlapping = post.time() < busyUntil;
      if (overlapping) {
        latestCall.forEach(Request::losePlace);
      }
      latestCall.clear();
      busyUntil = Math.max(busyUntil, post.endTime());
    }
    latestCall.add(request);
    return overlapping;
  }
}
