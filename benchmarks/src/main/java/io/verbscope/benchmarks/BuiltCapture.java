package io.verbscope.benchmarks;

import io.verbscope.wire.Frame;
import io.verbscope.wire.Header;
import io.verbscope.wire.Opcodes;
import io.verbscope.wire.Opcodes.Operation;
import io.verbscope.wire.Packet;
import io.verbscope.wire.PacketBuilder;
import io.verbscope.wire.Route;
import io.verbscope.wire.file.PcapWriter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * A made-up RoCE capture of whole frames. Each connection in turn has a small SEND, a WRITE of four
 * packets and a READ, with their answers. The last request is refused.
 */
final class BuiltCapture {
  private static final int CONNECTIONS = 64;
  private static final int CLIENT_QP = 0x100;
  private static final int SERVER_QP = 0x800;
  private static final int SEND_BYTES = 64;
  private static final int MTU = 1024;
  private static final int ACK = 0x1f;
  private static final int NAK_REMOTE_ACCESS = 0x62;
  private static final long NANOS_A_PACKET = 2_000;
  private static final Route TO_SERVER =
      new Route(Packet.Protocol.ROCE_V2, gid(1), gid(2), 0, 0, 0, 0, 64, 0xffff);

  private final PcapWriter writer;
  private final long[] nextPsns = new long[CONNECTIONS];
  private int connection;
  private long packets;

  private BuiltCapture(PcapWriter writer) {
    this.writer = writer;
  }

  static void write(Path file, int leastPackets) throws IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      BuiltCapture capture =
          new BuiltCapture(new PcapWriter(out, false, PcapWriter.Precision.MICROSECONDS));
      while (capture.packets < leastPackets) {
        capture.exchange();
      }
      capture.request(Operation.READ_REQUEST, 0, MTU);
      capture.respond(Operation.ACKNOWLEDGE, 0, NAK_REMOTE_ACCESS);
    }
  }

  private void exchange() throws IOException {
    request(Operation.SEND_ONLY, SEND_BYTES, 0);
    respond(Operation.ACKNOWLEDGE, 0, ACK);
    request(Operation.WRITE_FIRST, MTU, 4 * MTU);
    request(Operation.WRITE_MIDDLE, MTU, 0);
    request(Operation.WRITE_MIDDLE, MTU, 0);
    request(Operation.WRITE_LAST, MTU, 0);
    respond(Operation.ACKNOWLEDGE, 0, ACK);
    request(Operation.READ_REQUEST, 0, MTU);
    respond(Operation.READ_RESPONSE_ONLY, MTU, ACK);
    connection = (connection + 1) % CONNECTIONS;
  }

  private void request(Operation operation, int payload, int remoteLength) throws IOException {
    PacketBuilder packet =
        new PacketBuilder(
            TO_SERVER, operation.in(Opcodes.RC), SERVER_QP + connection, psn(), payload);
    nextPsns[connection]++;
    if (packet.has(Header.RETH)) {
      packet
          .set(Header.RETH, "address", 0x10000)
          .set(Header.RETH, "rkey", 0x7d4)
          .set(Header.RETH, "length", remoteLength);
    }
    add(packet);
  }

  private void respond(Operation operation, int payload, int syndrome) throws IOException {
    add(
        new PacketBuilder(
                TO_SERVER.reversed(),
                operation.in(Opcodes.RC),
                CLIENT_QP + connection,
                psn() - 1,
                payload)
            .set(Header.AETH, "syndrome", syndrome));
  }

  // Connections begin far apart, as their random first PSNs do.
  private long psn() {
    return 200_000L * connection + nextPsns[connection];
  }

  // Without the mark of a reconstructed packet, and with a payload of zeros.
  private void add(PacketBuilder packet) throws IOException {
    Frame headers =
        packet
            .set(Header.BTH, "reserved", 0)
            .at(1_800_000_000_000_000_000L + packets++ * NANOS_A_PACKET, "");
    byte[] whole = Arrays.copyOf(headers.bytes(), headers.wireLength());
    writer.write(new Frame(headers.epochNanos(), headers.link(), whole, whole.length, ""));
  }

  private static byte[] gid(int host) {
    return ByteBuffer.allocate(16)
        .putInt(8, 0xffff)
        .put(12, new byte[] {(byte) 192, 0, 2, (byte) host})
        .array();
  }
}
