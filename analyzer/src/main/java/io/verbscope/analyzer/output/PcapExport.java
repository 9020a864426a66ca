package io.verbscope.analyzer.output;

import com.fasterxml.jackson.core.JsonGenerator;
import io.verbscope.analyzer.input.InputException;
import io.verbscope.analyzer.input.Inputs;
import io.verbscope.analyzer.input.Sighting;
import io.verbscope.analyzer.input.Source;
import io.verbscope.events.Event;
import io.verbscope.events.catalog.PacketEvents.CaptureGap;
import io.verbscope.events.catalog.PacketEvents.Packet;
import io.verbscope.events.catalog.RecorderEvents.Gap;
import io.verbscope.wire.PcapWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the captured packets of all inputs, in time order, as pcap. */
public final class PcapExport {
  private final OutputStream out;
  private final Set<Source> capturers = new HashSet<>();
  private @Nullable PcapWriter writer;
  private long packets;
  private long dropped;
  private boolean gaps;
  private boolean cut;

  private PcapExport(OutputStream out) {
    this.out = out;
  }

  /** Returns the number of packets. With none, it writes nothing and fails. */
  public static long write(Inputs inputs, OutputStream out, Consumer<String> warnings)
      throws InputException, IOException {
    PcapExport export = new PcapExport(out);
    inputs.read(export::visit);
    if (export.packets == 0) {
      throw new InputException(
          "no packets were captured in these recordings; record with the agent option"
              + " capture=INTERFACE");
    }
    if (export.capturers.size() > 1) {
      warnings.accept(
          export.capturers.size()
              + " processes captured packets; one that several saw is in the file once for each");
    }
    if (export.dropped > 0) {
      warnings.accept("the capture missed " + Terminal.count(export.dropped, "packet"));
    }
    if (export.gaps) {
      warnings.accept("the recordings have gaps, so packets may be missing");
    }
    if (export.cut) {
      warnings.accept(
          "payloads were not recorded (payload=on does that); Wireshark decodes the headers, but"
              + " its summary line calls such packets malformed");
    }
    return export.packets;
  }

  public static void summaryJson(Path file, long packets, Writer out) throws IOException {
    try (JsonGenerator json = Json.open(out)) {
      json.writeStartObject();
      json.writeStringField("file", file.toString());
      json.writeStringField("format", "pcap");
      json.writeNumberField("packets", packets);
      Json.endLine(json);
    }
  }

  private void visit(Sighting sighting) throws IOException {
    Event event = sighting.event();
    gaps |= event.is(Gap.TYPE);
    if (event.is(CaptureGap.TYPE)) {
      dropped += event.get(CaptureGap.PACKETS);
    } else if (event.is(Packet.TYPE)) {
      if (writer == null) {
        writer = new PcapWriter(out);
      }
      byte[] frame = event.bytes(Packet.FRAME);
      writer.write(sighting.epochNanos(), frame, (int) event.get(Packet.LENGTH));
      cut |= frame.length < event.get(Packet.LENGTH);
      capturers.add(sighting.source());
      packets++;
    }
  }
}
