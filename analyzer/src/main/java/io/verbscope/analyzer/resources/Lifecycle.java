package io.verbscope.analyzer.resources;

import io.verbscope.events.EventType;
import io.verbscope.events.Field;
import io.verbscope.events.catalog.CmEvents.CreateId;
import io.verbscope.events.catalog.CmEvents.DestroyId;
import io.verbscope.events.catalog.DatagramEvents.CreateAh;
import io.verbscope.events.catalog.DatagramEvents.DestroyAh;
import io.verbscope.events.catalog.DeviceEvents.CloseDevice;
import io.verbscope.events.catalog.DeviceEvents.OpenDevice;
import io.verbscope.events.catalog.MemoryEvents.AllocatePd;
import io.verbscope.events.catalog.MemoryEvents.AllocateWindow;
import io.verbscope.events.catalog.MemoryEvents.DeallocatePd;
import io.verbscope.events.catalog.MemoryEvents.DeallocateWindow;
import io.verbscope.events.catalog.MemoryEvents.DeregisterRegion;
import io.verbscope.events.catalog.MemoryEvents.RegisterRegion;
import io.verbscope.events.catalog.QueueEvents.CreateCq;
import io.verbscope.events.catalog.QueueEvents.CreateQp;
import io.verbscope.events.catalog.QueueEvents.CreateSrq;
import io.verbscope.events.catalog.QueueEvents.DestroyCq;
import io.verbscope.events.catalog.QueueEvents.DestroyQp;
import io.verbscope.events.catalog.QueueEvents.DestroySrq;
import java.util.List;
import java.util.Map;

/** Each kind of object: the calls that begin and end one, and where they have its handle. */
public record Lifecycle(
    Resource.Kind kind,
    EventType creation,
    Field created,
    EventType destruction,
    Field destroyed,
    Map<Field, Resource.Kind> uses) {
  public static final List<Lifecycle> ALL =
      List.of(
          new Lifecycle(
              Resource.Kind.CTX,
              OpenDevice.TYPE,
              OpenDevice.CONTEXT,
              CloseDevice.TYPE,
              CloseDevice.CONTEXT,
              Map.of()),
          new Lifecycle(
              Resource.Kind.PD,
              AllocatePd.TYPE,
              AllocatePd.PD,
              DeallocatePd.TYPE,
              DeallocatePd.PD,
              Map.of(AllocatePd.CONTEXT, Resource.Kind.CTX)),
          new Lifecycle(
              Resource.Kind.CQ,
              CreateCq.TYPE,
              CreateCq.CQ,
              DestroyCq.TYPE,
              DestroyCq.CQ,
              Map.of(CreateCq.CONTEXT, Resource.Kind.CTX)),
          new Lifecycle(
              Resource.Kind.MR,
              RegisterRegion.TYPE,
              RegisterRegion.MR,
              DeregisterRegion.TYPE,
              DeregisterRegion.MR,
              Map.of(RegisterRegion.PD, Resource.Kind.PD)),
          new Lifecycle(
              Resource.Kind.MW,
              AllocateWindow.TYPE,
              AllocateWindow.MW,
              DeallocateWindow.TYPE,
              DeallocateWindow.MW,
              Map.of(AllocateWindow.PD, Resource.Kind.PD)),
          new Lifecycle(
              Resource.Kind.AH,
              CreateAh.TYPE,
              CreateAh.AH,
              DestroyAh.TYPE,
              DestroyAh.AH,
              Map.of(CreateAh.PD, Resource.Kind.PD)),
          new Lifecycle(
              Resource.Kind.SRQ,
              CreateSrq.TYPE,
              CreateSrq.SRQ,
              DestroySrq.TYPE,
              DestroySrq.SRQ,
              Map.of(CreateSrq.PD, Resource.Kind.PD)),
          new Lifecycle(
              Resource.Kind.QP,
              CreateQp.TYPE,
              CreateQp.QP,
              DestroyQp.TYPE,
              DestroyQp.QP,
              Map.of(
                  CreateQp.PD,
                  Resource.Kind.PD,
                  CreateQp.SEND_CQ,
                  Resource.Kind.CQ,
                  CreateQp.RECV_CQ,
                  Resource.Kind.CQ,
                  CreateQp.SRQ,
                  Resource.Kind.SRQ)),
          new Lifecycle(
              Resource.Kind.CM_ID,
              CreateId.TYPE,
              CreateId.CM_ID,
              DestroyId.TYPE,
              DestroyId.CM_ID,
              Map.of()));
}
