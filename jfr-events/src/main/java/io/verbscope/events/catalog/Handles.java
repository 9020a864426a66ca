package io.verbscope.events.catalog;

import io.verbscope.events.Event;
import io.verbscope.events.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which records begin and end an object. Its handle's field has one name in every record. */
public final class Handles {
  /** The names of handles, those of the objects that depend on others first. */
  public static final List<String> NAMES =
      List.of(
          "cm_id",
          "qp",
          "ep",
          "mr",
          "mw",
          "ah",
          "flow",
          "srq",
          "cq",
          "memh",
          "listener",
          "worker",
          "pd",
          "channel",
          "context");

  private static final List<Field> CREATED =
      List.of(
          DeviceEvents.OpenDevice.CONTEXT,
          MemoryEvents.AllocatePd.PD,
          MemoryEvents.RegisterRegion.MR,
          MemoryEvents.AllocateWindow.MW,
          QueueEvents.CreateCq.CQ,
          QueueEvents.CreateQp.QP,
          QueueEvents.CreateSrq.SRQ,
          NotificationEvents.CreateChannel.CHANNEL,
          DatagramEvents.CreateAh.AH,
          DatagramEvents.CreateFlow.FLOW,
          CmEvents.CreateEventChannel.CHANNEL,
          CmEvents.CreateId.CM_ID,
          UcxSetupEvents.Init.CONTEXT,
          UcxSetupEvents.CreateWorker.WORKER,
          UcxSetupEvents.MapMemory.MEMH,
          UcxSetupEvents.UnpackKey.RKEY,
          UcxConnectionEvents.CreateListener.LISTENER,
          UcxConnectionEvents.CreateEndpoint.EP);

  private static final List<Field> DESTROYED =
      List.of(
          DeviceEvents.CloseDevice.CONTEXT,
          MemoryEvents.DeallocatePd.PD,
          MemoryEvents.DeregisterRegion.MR,
          MemoryEvents.DeallocateWindow.MW,
          QueueEvents.DestroyCq.CQ,
          QueueEvents.DestroyQp.QP,
          QueueEvents.DestroySrq.SRQ,
          NotificationEvents.DestroyChannel.CHANNEL,
          DatagramEvents.DestroyAh.AH,
          DatagramEvents.DestroyFlow.FLOW,
          CmEvents.DestroyEventChannel.CHANNEL,
          CmEvents.DestroyId.CM_ID,
          UcxSetupEvents.Cleanup.CONTEXT,
          UcxSetupEvents.DestroyWorker.WORKER,
          UcxSetupEvents.UnmapMemory.MEMH,
          UcxSetupEvents.DestroyKey.RKEY,
          UcxConnectionEvents.DestroyListener.LISTENER,
          UcxConnectionEvents.DestroyEndpoint.EP);

  private Handles() {}

  /** The field with the handle of the object that this record begins, if it begins one. */
  public static @Nullable Field createdBy(Event event) {
    if (event.is(CmEvents.GetCmEvent.TYPE) && event.has(CmEvents.GetCmEvent.LISTEN_ID)) {
      return among(List.of(CmEvents.GetCmEvent.ID.cmId()), event);
    }
    return among(CREATED, event);
  }

  public static @Nullable Field destroyedBy(Event event) {
    if (event.is(UcxWorkEvents.UcpRequest.CLOSE)) {
      return among(List.of(UcxWorkEvents.UcpRequest.EP), event);
    }
    return among(DESTROYED, event);
  }

  private static @Nullable Field among(List<Field> fields, Event event) {
    for (Field field : fields) {
      if (field.owner() == event.type().family()) {
        return event.flags() == 0 && event.has(field) ? field : null;
      }
    }
    return null;
  }
}
