package io.verbscope.agent.verbs;

import io.verbscope.agent.probe.Caller;
import io.verbscope.agent.probe.Verb;
import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import io.verbscope.events.Field;
import io.verbscope.events.catalog.RequestFields;
import io.verbscope.events.catalog.WorkEvents.PostReceive;
import io.verbscope.events.catalog.WorkEvents.PostSend;
import io.verbscope.verbs.internal.IbvQp;
import io.verbscope.verbs.internal.IbvRecvWr;
import io.verbscope.verbs.internal.IbvSendWr;
import io.verbscope.verbs.internal.IbvSge;
import io.verbscope.verbs.internal.Memory;
import io.verbscope.verbs.internal.SendOpcode;

/**
 * {@code ibv_post_send} and {@code ibv_post_recv}: a record for each request of the chain.
 *
 * <p>It follows only pointers that the provider has followed: none beyond a refused request, whose
 * scatter list may be the very thing that was wrong.
 */
record PostVerb(EventType type, RequestFields fields, boolean sends) implements Verb {
  static final Verb SEND = new PostVerb(PostSend.TYPE, PostSend.REQUEST, true);
  static final Verb RECEIVE = new PostVerb(PostReceive.TYPE, PostReceive.REQUEST, false);

  private static final int MAX_SCATTER_ENTRIES = Event.MAX_BYTES / IbvSge.STRUCT.size();

  @Override
  public void enter(Caller call) {
    // Once the request has completed, another thread may destroy the queue pair.
    long qpNum = IbvQp.QP_NUM.unsigned(call.argument(0));
    call.remember(call.log().beginPost(type), qpNum);
  }

  @Override
  public void exit(Caller call, long result) {
    long duration = System.nanoTime() - call.start();
    call.log().end();
    long refused = result == 0 ? 0 : refusedRequest(call);
    int index = 0;
    for (long request = call.argument(1); request != 0; request = IbvRecvWr.NEXT.get(request)) {
      Event event = begin(call, duration).set(Field.ERRNO, Math.abs(result));
      event.set(fields.chainIndex(), index++).set(fields.accepted(), request != refused);
      // ibv_send_wr begins with the members of ibv_recv_wr.
      event.set(fields.wrId(), IbvRecvWr.WR_ID.get(request));
      event.set(fields.sgeCount(), IbvRecvWr.NUM_SGE.unsigned(request));
      if (sends) {
        readOperation(request, event);
      }
      if (request == refused) {
        call.recordFailure(event, true);
        return;
      }
      readScatterList(request, event);
      call.log().recordCall(event);
    }
  }

  @Override
  public void abandon(Caller call) {
    call.log().end();
    call.recordFailure(
        begin(call, System.nanoTime() - call.start()).set(fields.accepted(), false), true);
  }

  private Event begin(Caller call, long duration) {
    Event event = call.event(type).reset(call.start(), duration);
    return event.set(fields.qp(), call.argument(0)).set(fields.qpNum(), call.remembered());
  }

  // A provider that fails before it looks at the chain leaves bad_wr alone.
  private static long refusedRequest(Caller call) {
    long refused = Memory.pointerAt(call.argument(2));
    return refused == 0 ? call.argument(1) : refused;
  }

  private static void readOperation(long request, Event event) {
    int opcode = IbvSendWr.OPCODE.get(request);
    event.set(PostSend.OPCODE, Integer.toUnsignedLong(opcode));
    event.set(PostSend.FLAGS, IbvSendWr.SEND_FLAGS.unsigned(request));
    if (opcode == SendOpcode.RDMA_READ.value()
        || opcode == SendOpcode.RDMA_WRITE.value()
        || opcode == SendOpcode.RDMA_WRITE_WITH_IMM.value()) {
      event.set(PostSend.REMOTE_ADDRESS, IbvSendWr.REMOTE_ADDR.get(request));
      event.set(PostSend.RKEY, IbvSendWr.RKEY.unsigned(request));
    } else if (opcode == SendOpcode.ATOMIC_CMP_AND_SWP.value()
        || opcode == SendOpcode.ATOMIC_FETCH_AND_ADD.value()) {
      event.set(PostSend.REMOTE_ADDRESS, IbvSendWr.ATOMIC_REMOTE_ADDR.get(request));
      event.set(PostSend.RKEY, IbvSendWr.ATOMIC_RKEY.unsigned(request));
    }
  }

  private void readScatterList(long request, Event event) {
    long list = IbvRecvWr.SG_LIST.get(request);
    int count = IbvRecvWr.NUM_SGE.get(request);
    long length = 0;
    for (int i = 0; i < count; i++) {
      length += IbvSge.LENGTH.unsigned(list + (long) i * IbvSge.STRUCT.size());
    }
    event.set(fields.length(), length);
    if (count > 0) {
      event.set(fields.localAddress(), IbvSge.ADDR.get(list));
      event.set(fields.lkey(), IbvSge.LKEY.unsigned(list));
    }
    if (count > 1) {
      int bytes = Math.min(count, MAX_SCATTER_ENTRIES) * IbvSge.STRUCT.size();
      Memory.copy(list, event.reserve(fields.scatterList(), bytes), bytes);
    }
  }
}
