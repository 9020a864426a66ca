package io.verbscope.capture;

import io.verbscope.events.Event;
import io.verbscope.events.catalog.PacketEvents;
import io.verbscope.events.catalog.PacketEvents.CaptureGap;
import io.verbscope.wire.Frame;
import io.verbscope.wire.LinkType;
import io.verbscope.wire.Packet;
import io.verbscope.wire.Syndrome;
import io.verbscope.wire.file.PcapWriter;
import org.jspecify.annotations.Nullable;

/** Turns what a source gives into a recording's events. */
public final class PacketRecords {
  private PacketRecords() {}

  /** Null for other traffic, and for a reconstructed packet, which is no evidence of the wire. */
  public static @Nullable Packet worthRecording(Frame frame) {
    Packet packet = Packet.in(PcapWriter.withLinkHeader(frame));
    return packet == null || packet.isReconstructed() ? null : packet;
  }

  /**
   * Fills an event of {@link PacketEvents.Packet}. Without {@code payload}, it has no data of the
   * application's.
   */
  public static Event fill(Event event, Packet packet, String place, boolean payload) {
    Frame frame = packet.frame();
    event
        .set(PacketEvents.Packet.INTERFACE, place)
        .set(PacketEvents.Packet.LENGTH, frame.wireLength());
    if (frame.link() != LinkType.ETHERNET) {
      event.set(PacketEvents.Packet.LINK_TYPE, frame.link().number());
    }
    if (packet.isRdma()) {
      fillTransport(event, packet);
    }
    return event.set(
        PacketEvents.Packet.FRAME, (payload ? frame : packet.withoutPayload()).bytes());
  }

  /** Null if nothing was lost. */
  public static @Nullable Event gapOf(LiveSource.Drops drops, String place, long since, long now) {
    if (drops.equals(LiveSource.Drops.NONE)) {
      return null;
    }
    Event gap =
        new Event(CaptureGap.TYPE).reset(since, now - since).set(CaptureGap.INTERFACE, place);
    return drops.packets() > 0 ? gap.set(CaptureGap.PACKETS, drops.packets()) : gap;
  }

  private static void fillTransport(Event event, Packet packet) {
    // A LID is no such address.
    if (packet.source().length > 2) {
      event
          .set(PacketEvents.Packet.SOURCE, packet.source())
          .set(PacketEvents.Packet.DESTINATION, packet.destination());
    }
    event
        .set(PacketEvents.Packet.OPCODE, packet.opcode())
        .set(PacketEvents.Packet.DEST_QP, packet.destQp())
        .set(PacketEvents.Packet.PSN, packet.psn());
    Syndrome syndrome = packet.syndrome();
    if (syndrome != null) {
      event.set(PacketEvents.Packet.SYNDROME, syndrome.value());
    }
  }
}
