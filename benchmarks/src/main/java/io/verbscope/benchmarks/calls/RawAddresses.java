package io.verbscope.benchmarks.calls;

import io.verbscope.verbs.QueuePairType;
import io.verbscope.verbs.raw.Ibv;
import io.verbscope.verbs.raw.IbvQpInitAttr;
import io.verbscope.verbs.raw.IbvRecvWr;
import io.verbscope.verbs.raw.IbvSendWr;
import io.verbscope.verbs.raw.IbvSge;
import io.verbscope.verbs.raw.IbvWc;
import io.verbscope.verbs.raw.Memory;
import io.verbscope.verbs.raw.SendFlag;
import io.verbscope.verbs.raw.SendOpcode;
import java.lang.foreign.Arena;

/** A queue pair on the test double and a signaled SEND for it, as C pointers. */
final class RawAddresses {
  final long context = Ibv.ibv_open_device(Memory.pointerAt(Ibv.ibv_get_device_list(0)));
  final long cq = Ibv.ibv_create_cq(context, 16, 0, 0, 0);
  final long qp;
  final long message = Arena.global().allocate(Poster.MESSAGE_BYTES).address();
  final long request = IbvSendWr.STRUCT.allocate(Arena.global());
  final long refused = Arena.global().allocate(Memory.POINTER_BYTES).address();
  final long completions =
      Arena.global().allocate((long) Binding.POLL_CAPACITY * IbvWc.STRUCT.size()).address();

  RawAddresses() {
    long attributes = IbvQpInitAttr.STRUCT.allocate(Arena.global());
    IbvQpInitAttr.SEND_CQ.set(attributes, cq);
    IbvQpInitAttr.RECV_CQ.set(attributes, cq);
    IbvQpInitAttr.QP_TYPE.set(attributes, QueuePairType.RC.value());
    qp = Ibv.ibv_create_qp(Ibv.ibv_alloc_pd(context), attributes);

    long buffer = IbvSge.STRUCT.allocate(Arena.global());
    IbvSge.ADDR.set(buffer, message);
    IbvSge.LENGTH.set(buffer, Poster.MESSAGE_BYTES);
    IbvSge.LKEY.set(buffer, 1);
    // ibv_send_wr begins with the members of ibv_recv_wr.
    IbvRecvWr.SG_LIST.set(request, buffer);
    IbvRecvWr.NUM_SGE.set(request, 1);
    IbvSendWr.OPCODE.set(request, SendOpcode.SEND.value());
    IbvSendWr.SEND_FLAGS.set(request, SendFlag.SIGNALED.value());
  }

  void setId(long id) {
    IbvRecvWr.WR_ID.set(request, id);
  }

  static void check(int postResult) {
    if (postResult != 0) {
      throw new IllegalStateException("the post was refused");
    }
  }
}
