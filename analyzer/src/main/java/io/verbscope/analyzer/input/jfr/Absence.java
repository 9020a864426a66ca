package io.verbscope.analyzer.input.jfr;

import io.verbscope.events.Event;
import io.verbscope.events.Field;
import io.verbscope.events.FieldText;
import io.verbscope.events.catalog.MemoryEvents.DeregisterRegion;
import io.verbscope.events.catalog.MemoryEvents.RegisterRegion;
import io.verbscope.events.catalog.ProcessEvents.ClockMapping;
import io.verbscope.events.catalog.QueueEvents.CreateQp;
import io.verbscope.events.catalog.RequestFields;
import io.verbscope.events.catalog.UcxWorkEvents.TagProbe;
import io.verbscope.events.catalog.UcxWorkEvents.UcpCompletion;
import io.verbscope.events.catalog.UcxWorkEvents.UcpRequest;
import io.verbscope.events.catalog.WorkEvents.Completion;
import io.verbscope.events.catalog.WorkEvents.PostReceive;
import io.verbscope.events.catalog.WorkEvents.PostSend;

/**
 * JFR has -1 or false for an absent field. Where those are likely values too, such as a {@code
 * wr_id} of all ones, the rest of the record tells which is meant.
 */
final class Absence {
  static final long MARK = -1;

  private Absence() {}

  /** Takes a record in which every -1 is absent, and every false is present. */
  static void settle(Event event) {
    if (event.is(PostSend.TYPE)) {
      settleRequest(event, PostSend.REQUEST);
      present(event, PostSend.REMOTE_ADDRESS, event.has(PostSend.RKEY));
      String opcode = event.has(PostSend.OPCODE) ? FieldText.of(event, PostSend.OPCODE) : "";
      boolean swaps = opcode.equals("ATOMIC_CMP_AND_SWP");
      present(event, PostSend.COMPARE_ADD, swaps || opcode.equals("ATOMIC_FETCH_AND_ADD"));
      present(event, PostSend.SWAP, swaps);
    } else if (event.is(PostReceive.TYPE)) {
      settleRequest(event, PostReceive.REQUEST);
    } else if (event.is(Completion.TYPE)) {
      present(event, Completion.WR_ID, event.has(Completion.STATUS));
    } else if (event.is(RegisterRegion.TYPE)) {
      present(event, RegisterRegion.ADDRESS, true);
      present(event, RegisterRegion.LENGTH, true);
    } else if (event.is(DeregisterRegion.TYPE)) {
      present(event, DeregisterRegion.LENGTH, event.has(DeregisterRegion.ADDRESS));
    } else if (event.is(CreateQp.FOUND)) {
      absent(event, CreateQp.SIGNAL_ALL, !event.has(CreateQp.MAX_SEND_WR));
    } else if (event.is(ClockMapping.TYPE)) {
      absent(event, ClockMapping.BACKWARDS, !event.has(ClockMapping.STEP_NS));
    } else {
      settleUcx(event);
    }
  }

  private static void settleRequest(Event post, RequestFields fields) {
    present(post, fields.wrId(), post.has(fields.chainIndex()));
    present(post, fields.localAddress(), post.has(fields.lkey()));
  }

  private static void settleUcx(Event event) {
    if (event.is(UcpRequest.TYPE)) {
      boolean receives = event.is(UcpRequest.TAG_RECEIVE);
      present(event, UcpRequest.TAG, receives || event.type().id() == UcpRequest.TYPE.id());
      present(event, UcpRequest.TAG_MASK, receives);
      absent(event, UcpRequest.FORCED, !event.is(UcpRequest.CLOSE));
    } else if (event.is(TagProbe.TYPE)) {
      present(event, TagProbe.TAG, true);
      present(event, TagProbe.TAG_MASK, true);
    } else if (event.is(UcpCompletion.TYPE)) {
      absent(event, UcpCompletion.NOTICED_LATE, true);
    }
  }

  private static void present(Event event, Field number, boolean mustBeThere) {
    if (mustBeThere && !event.has(number)) {
      event.set(number, MARK);
    }
  }

  private static void absent(Event event, Field truth, boolean falseMeansAbsent) {
    if (falseMeansAbsent && event.has(truth) && event.get(truth) == 0) {
      event.clear(truth);
    }
  }
}
