package io.verbscope.agent.verbs;

import static io.verbscope.agent.verbs.ControlVerb.inOrder;

import io.verbscope.agent.probe.Caller;
import io.verbscope.agent.probe.Verb;
import io.verbscope.events.Event;
import io.verbscope.events.catalog.QueueEvents.CreateCq;
import io.verbscope.events.catalog.QueueEvents.CreateQp;
import io.verbscope.events.catalog.QueueEvents.DestroyCq;
import io.verbscope.events.catalog.QueueEvents.DestroyQp;
import io.verbscope.events.catalog.QueueEvents.ModifyQp;
import io.verbscope.verbs.internal.IbvCq;
import io.verbscope.verbs.internal.IbvQp;
import io.verbscope.verbs.internal.IbvQpInitAttr;
import java.util.List;

/** Decoders for the calls that create, change and destroy queues. */
final class QueueVerbs {
  private QueueVerbs() {}

  static List<Verb> all() {
    return List.of(
        ControlVerb.creating(
            CreateCq.TYPE,
            inOrder(CreateCq.CONTEXT, CreateCq.REQUESTED_ENTRIES),
            (_, cq, event) ->
                event.set(CreateCq.CQ, cq).set(CreateCq.ENTRIES, IbvCq.CQE.unsigned(cq))),
        ControlVerb.changing(DestroyCq.TYPE, inOrder(DestroyCq.CQ)),
        ControlVerb.creating(CreateQp.TYPE, QueueVerbs::readRequested, QueueVerbs::readCreated),
        ControlVerb.changing(ModifyQp.TYPE, QueuePairAttributes::read),
        ControlVerb.changing(DestroyQp.TYPE, QueueVerbs::readDestroyed));
  }

  private static void readRequested(Caller call, Event event) {
    long attributes = call.argument(1);
    event.set(CreateQp.PD, call.argument(0));
    event.set(CreateQp.QP_TYPE, IbvQpInitAttr.QP_TYPE.unsigned(attributes));
    event.set(CreateQp.SEND_CQ, IbvQpInitAttr.SEND_CQ.get(attributes));
    event.set(CreateQp.RECV_CQ, IbvQpInitAttr.RECV_CQ.get(attributes));
    event.set(CreateQp.SIGNAL_ALL, IbvQpInitAttr.SQ_SIG_ALL.get(attributes) != 0);
    readCapacities(attributes, event);
  }

  private static void readCreated(Caller call, long qp, Event event) {
    event.set(CreateQp.QP, qp).set(CreateQp.QP_NUM, IbvQp.QP_NUM.unsigned(qp));
    readCapacities(call.argument(1), event);
  }

  private static void readCapacities(long attributes, Event event) {
    event.set(CreateQp.MAX_SEND_WR, IbvQpInitAttr.MAX_SEND_WR.unsigned(attributes));
    event.set(CreateQp.MAX_RECV_WR, IbvQpInitAttr.MAX_RECV_WR.unsigned(attributes));
    event.set(CreateQp.MAX_SEND_SGE, IbvQpInitAttr.MAX_SEND_SGE.unsigned(attributes));
    event.set(CreateQp.MAX_RECV_SGE, IbvQpInitAttr.MAX_RECV_SGE.unsigned(attributes));
    event.set(CreateQp.MAX_INLINE_DATA, IbvQpInitAttr.MAX_INLINE_DATA.unsigned(attributes));
  }

  private static void readDestroyed(Caller call, Event event) {
    long qp = call.argument(0);
    event.set(DestroyQp.QP, qp).set(DestroyQp.QP_NUM, IbvQp.QP_NUM.unsigned(qp));
  }
}
