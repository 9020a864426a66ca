package io.verbscope.agent.verbs;

import io.verbscope.events.catalog.WorkEvents.Completion;
import io.verbscope.journal.format.Ring;
import io.verbscope.verbs.internal.AddressSpace;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Reference;
import java.nio.ByteOrder;

/**
 * The words of a thread's own ring that a poll writes, by their address: through the ring's buffer,
 * each store would wait for three more loads. A ring is its thread's until that has ended, and no
 * other thread ever gets its id.
 *
 * @param ring keeps the memory mapped
 */
record Poller(long thread, long header, Ring ring) {
  private static final ValueLayout.OfLong WORD =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final long POLL = Completion.TYPE.id();

  static Poller ofThisThread(Ring ring) {
    long header = MemorySegment.ofBuffer(ring.header()).address();
    return new Poller(Thread.currentThread().threadId(), header, ring);
  }

  void begin() {
    store(Ring.IN_FLIGHT, POLL);
  }

  void end() {
    store(Ring.IN_FLIGHT, 0);
  }

  void endEmpty() {
    store(Ring.EMPTY_POLLS, AddressSpace.ALL.get(WORD, header + Ring.EMPTY_POLLS) + 1);
    end();
  }

  private void store(int offset, long value) {
    try {
      AddressSpace.ALL.set(WORD, header + offset, value);
    } finally {
      Reference.reachabilityFence(this);
    }
  }
}
