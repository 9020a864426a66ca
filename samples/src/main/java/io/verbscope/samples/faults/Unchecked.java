package io.verbscope.samples.faults;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbscope.verbs.CompletionChannel;
import io.verbscope.verbs.cm.EventChannel;
import io.verbscope.verbs.raw.Ibv;
import io.verbscope.verbs.raw.IbvSendWr;
import io.verbscope.verbs.raw.IbvSge;
import io.verbscope.verbs.raw.Rdma;
import io.verbscope.verbs.raw.SendFlag;
import io.verbscope.verbs.raw.SendOpcode;
import java.lang.foreign.Arena;

/** What the shim's objects would not allow, through its thin layer. */
final class Unchecked {
  private Unchecked() {}

  /** Posts a small signaled write from any address. */
  static void write(End end, long address, int moreFlags) {
    try (Arena arena = Arena.ofConfined()) {
      long buffer = IbvSge.STRUCT.allocate(arena);
      IbvSge.ADDR.set(buffer, address);
      IbvSge.LENGTH.set(buffer, moreFlags == 0 ? End.SMALL : Long.BYTES);
      IbvSge.LKEY.set(buffer, end.region.localKey());
      long request = IbvSendWr.STRUCT.allocate(arena);
      IbvSendWr.SG_LIST.set(request, buffer);
      IbvSendWr.NUM_SGE.set(request, 1);
      IbvSendWr.OPCODE.set(request, SendOpcode.RDMA_WRITE.value());
      IbvSendWr.SEND_FLAGS.set(request, SendFlag.SIGNALED.value() | moreFlags);
      IbvSendWr.REMOTE_ADDR.set(request, end.peersAddress);
      IbvSendWr.RKEY.set(request, end.peersKey);
      check(
          Ibv.ibv_post_send(end.queuePair.pointer(), request, arena.allocate(JAVA_LONG).address()));
    }
  }

  /** Reads a notification that has come, and does not acknowledge it. */
  static void readNotification(CompletionChannel channel) {
    try (Arena arena = Arena.ofConfined()) {
      check(
          Ibv.ibv_get_cq_event(
              channel.pointer(),
              arena.allocate(JAVA_LONG).address(),
              arena.allocate(JAVA_LONG).address()));
    }
  }

  /** Waits for an event, and does not acknowledge it. */
  static void readEvent(EventChannel channel) throws InterruptedException {
    try (Arena arena = Arena.ofConfined()) {
      long event = arena.allocate(JAVA_LONG).address();
      while (Rdma.rdma_get_cm_event(channel.pointer(), event) != 0) {
        Thread.sleep(10);
      }
    }
  }

  private static void check(int result) {
    if (result != 0) {
      throw new IllegalStateException("The call returned " + result);
    }
  }
}
