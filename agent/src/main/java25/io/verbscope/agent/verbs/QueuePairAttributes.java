package io.verbscope.agent.verbs;

import io.verbscope.agent.probe.Caller;
import io.verbscope.events.Event;
import io.verbscope.events.catalog.QueueEvents.ModifyQp;
import io.verbscope.host.RdmaSysfs;
import io.verbscope.verbs.QueuePairAttribute;
import io.verbscope.verbs.internal.IbvContext;
import io.verbscope.verbs.internal.IbvDevice;
import io.verbscope.verbs.internal.IbvQp;
import io.verbscope.verbs.internal.IbvQpAttr;

/** Reads the members of {@code ibv_qp_attr} that the mask names. The others may hold anything. */
final class QueuePairAttributes {
  private QueuePairAttributes() {}

  static void read(Caller call, Event event) {
    long qp = call.argument(0);
    long attributes = call.argument(1);
    long mask = Integer.toUnsignedLong((int) call.argument(2));
    event
        .set(ModifyQp.QP, qp)
        .set(ModifyQp.QP_NUM, IbvQp.QP_NUM.unsigned(qp))
        .set(ModifyQp.MASK, mask);
    for (QueuePairAttribute attribute : QueuePairAttribute.values()) {
      if ((mask & attribute.value()) != 0) {
        readOne(attribute, qp, attributes, event);
      }
    }
  }

  private static void readOne(QueuePairAttribute attribute, long qp, long from, Event event) {
    switch (attribute) {
      case STATE -> event.set(ModifyQp.STATE, IbvQpAttr.QP_STATE.unsigned(from));
      case ACCESS_FLAGS -> event.set(ModifyQp.ACCESS, IbvQpAttr.QP_ACCESS_FLAGS.unsigned(from));
      case PKEY_INDEX -> event.set(ModifyQp.PKEY_INDEX, IbvQpAttr.PKEY_INDEX.get(from));
      case PORT -> event.set(ModifyQp.PORT, IbvQpAttr.PORT_NUM.get(from));
      case AV -> readRoute(qp, from, event);
      case PATH_MTU -> DeviceVerbs.setMtu(event, ModifyQp.PATH_MTU, IbvQpAttr.PATH_MTU.get(from));
      case TIMEOUT -> event.set(ModifyQp.TIMEOUT, IbvQpAttr.TIMEOUT.get(from));
      case RETRY_CNT -> event.set(ModifyQp.RETRY_CNT, IbvQpAttr.RETRY_CNT.get(from));
      case RNR_RETRY -> event.set(ModifyQp.RNR_RETRY, IbvQpAttr.RNR_RETRY.get(from));
      case RQ_PSN -> event.set(ModifyQp.RQ_PSN, IbvQpAttr.RQ_PSN.unsigned(from));
      case SQ_PSN -> event.set(ModifyQp.SQ_PSN, IbvQpAttr.SQ_PSN.unsigned(from));
      case MAX_QP_RD_ATOMIC -> event.set(ModifyQp.MAX_RD_ATOMIC, IbvQpAttr.MAX_RD_ATOMIC.get(from));
      case MAX_DEST_RD_ATOMIC ->
          event.set(ModifyQp.MAX_DEST_RD_ATOMIC, IbvQpAttr.MAX_DEST_RD_ATOMIC.get(from));
      case MIN_RNR_TIMER -> event.set(ModifyQp.MIN_RNR_TIMER, IbvQpAttr.MIN_RNR_TIMER.get(from));
      case DEST_QPN -> event.set(ModifyQp.DEST_QP, IbvQpAttr.DEST_QP_NUM.unsigned(from));
    }
  }

  // The call names only the far end. Joining two recordings takes the near one too.
  private static void readRoute(long qp, long from, Event event) {
    RdmaSysfs sysfs = RdmaSysfs.ofThisMachine();
    String device = IbvDevice.NAME.text(IbvContext.DEVICE.get(IbvQp.CONTEXT.get(qp)));
    int port = IbvQpAttr.AH_PORT_NUM.get(from);
    event.set(ModifyQp.SERVICE_LEVEL, IbvQpAttr.SL.get(from));
    if (IbvQpAttr.DLID.get(from) != 0) {
      event.set(ModifyQp.DEST_LID, IbvQpAttr.DLID.get(from));
      sysfs.lid(device, port).ifPresent(lid -> event.set(ModifyQp.SOURCE_LID, lid));
    }
    if (IbvQpAttr.IS_GLOBAL.get(from) != 0) {
      int index = IbvQpAttr.SGID_INDEX.get(from);
      event.set(ModifyQp.SOURCE_GID_INDEX, index);
      sysfs.gid(device, port, index).ifPresent(gid -> event.set(ModifyQp.SOURCE_GID, gid));
      event.set(ModifyQp.DEST_GID, IbvQpAttr.DGID.get(from));
      event.set(ModifyQp.HOP_LIMIT, IbvQpAttr.HOP_LIMIT.get(from));
      event.set(ModifyQp.TRAFFIC_CLASS, IbvQpAttr.TRAFFIC_CLASS.get(from));
    }
  }
}
