package io.verbscope.agent.jucx;

import io.verbscope.agent.probe.Caller;
import java.util.concurrent.atomic.AtomicLong;

/** One thread's ids for requests. It takes them by the block, so that threads do not contend. */
final class RequestIds {
  private static final AtomicLong BLOCKS = new AtomicLong();
  private static final int IDS_IN_A_BLOCK = 1024;

  private long next;

  private RequestIds() {}

  static long next(Caller call) {
    RequestIds ids = call.state(RequestIds.class, RequestIds::new);
    if (ids.next % IDS_IN_A_BLOCK == 0) {
      ids.next = BLOCKS.getAndIncrement() * IDS_IN_A_BLOCK + 1;
    }
    return ids.next++;
  }
}
