package io.verbscope.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbscope.wire.Opcodes.Operation;
import io.verbscope.wire.Packet.Protocol;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What is left of a packet that is recorded without its payload. */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer here wraps a whole array.
class WithoutPayloadTest {
  private static final int DATAGRAM_BYTES = 256;
  private static final byte FILLER = 0x5a;
  private static final byte[] GID = InetAddress.ofLiteral("2001:db8::1").getAddress();
  private static final List<Route> ROUTES =
      List.of(
          new Route(Protocol.ROCE_V2, GID, GID, 7, 9, 3, 0, 64, 0xffff),
          new Route(Protocol.INFINIBAND, GID, GID, 7, 9, 3, 0, 64, 0xffff));

  @TempDir Path folder;

  // The last column is where the application's bytes begin, counted from the datagram's start.
  @ParameterizedTest
  @CsvSource({
    "REQ, 0x07, 0x10, 164",
    "MRA, 0x07, 0x11, 34",
    "REJ, 0x07, 0x12, 108",
    "REP, 0x07, 0x13, 60",
    "RTU, 0x07, 0x14, 32",
    "DREQ, 0x07, 0x15, 36",
    "DREP, 0x07, 0x16, 32",
    "SIDR_REQ, 0x07, 0x17, 40",
    "SIDR_REP, 0x07, 0x18, 120",
    "LAP, 0x07, 0x19, 88",
    "APR, 0x07, 0x1a, 108",
    "an unknown message, 0x07, 0x99, 24",
    "a vendor's class, 0x09, 0x10, 24",
    "a service record, 0x03, 0x31, 56",
    "a path record, 0x03, 0x35, 256",
    "port information, 0x01, 0x15, 256",
    "port counters, 0x04, 0x12, 256"
  })
  void aDatagramKeepsAllButTheApplicationsBytes(String kind, int type, int attribute, int kept) {
    assertKeeps(datagram(type, attribute), kept);
  }

  @ParameterizedTest
  @CsvSource({"0x10, 32, 164", "0x17, 32, 40"})
  void aRequestKeepsItsIpAddressingAndNothingThatOnlyResemblesIt(
      int attribute, int serviceId, int privateData) {
    ByteBuffer request = datagram(0x07, attribute).putLong(serviceId, 0x0106_1d2f);

    assertKeeps(request.putShort(privateData, (short) 0x0040), privateData + 36);
    assertKeeps(request.putShort(privateData, (short) 0x0060), privateData + 36);
    assertKeeps(request.putShort(privateData, (short) 0x6b65), privateData);
  }

  @Test
  void anApplicationsRefusalLosesItsAdditionalInformationToo() {
    assertKeeps(datagram(0x07, 0x12).putShort(34, (short) 28), 36);
  }

  @Test
  void nothingDependsOnThePrivateDataWhereverTheFrameIsCut() {
    for (Route route : ROUTES) {
      Frame one = frameOf(route, datagram(0x07, 0x13));
      Frame other = frameOf(route, datagram(0x07, 0x13).put(60, (byte) 1).put(255, (byte) 2));
      for (int length = Packet.in(one).startOf(Header.DETH); length <= one.wireLength(); length++) {
        assertThat(Packet.in(one.cutTo(length)).withoutPayload().bytes())
            .isEqualTo(Packet.in(other.cutTo(length)).withoutPayload().bytes());
      }
    }
  }

  @Test
  void aCorruptDatagramStaysCorrupt() {
    Frame frame = frameOf(ROUTES.getFirst(), datagram(0x07, 0x13));
    frame.bytes()[200] ^= 1;

    assertThat(Packet.in(Packet.in(frame).withoutPayload()).isIcrcRight()).isFalse();
  }

  @Test
  void noPartIsKeptOfTheValueThatAnAtomicRead() {
    Frame built =
        new PacketBuilder(ROUTES.getFirst(), Operation.ATOMIC_ACKNOWLEDGE.in(Opcodes.RC), 2, 0, 0)
            .at(0, "");
    int value = Packet.in(built).startOf(Header.AETH) + Header.AETH.size();
    Frame cut =
        new Frame(0, built.link(), Arrays.copyOf(built.bytes(), value + 7), built.wireLength(), "");

    assertThat(Packet.in(cut).withoutPayload().bytes()).hasSize(value);
  }

  @ParameterizedTest
  @MethodSource("io.verbscope.wire.PacketTest#captures")
  void realDatagramsStayValidAndTsharkFindsNoPrivateData(Path capture) throws Exception {
    List<Packet> datagrams =
        Captures.framesOf(capture).stream()
            .map(Packet::in)
            .filter(Objects::nonNull)
            .filter(packet -> packet.has(Header.MAD))
            .toList();
    // The programs that were captured sent no private data.
    for (Packet packet : datagrams) {
      if (packet.get(Header.MAD, "class") == 0x07) {
        int end = packet.startOf(Header.MAD) + DATAGRAM_BYTES;
        Arrays.fill(packet.frame().bytes(), end - 56, end, FILLER);
        ByteBuffer.wrap(packet.frame().bytes()).putInt(end, Icrc.of(packet, end));
      }
    }
    List<Frame> blanked = datagrams.stream().map(Packet::withoutPayload).toList();
    for (int i = 0; i < blanked.size(); i++) {
      Packet packet = Packet.in(blanked.get(i));
      assertThat(packet.isIcrcRight()).isTrue();
      assertThat(packet.parts()).isEqualTo(datagrams.get(i).parts());
      assertThat(packet.fingerprint()).isEqualTo(datagrams.get(i).fingerprint());
    }
    if (!blanked.isEmpty()) {
      List<String> fields =
          List.of(
              "_ws.malformed",
              "infiniband.cm.req.ip_cm.private",
              "infiniband.cm.rep.private",
              "infiniband.cm.rej.private",
              "infiniband.cm.rtu.private",
              "infiniband.cm.dreq.private",
              "infiniband.cm.drsp.private");
      assertThat(Captures.tshark(Captures.write(folder.resolve("blanked.pcap"), blanked), fields))
          .allMatch(line -> line.matches("\t[0\t]*"));
    }
  }

  private static void assertKeeps(ByteBuffer datagram, int kept) {
    for (Route route : ROUTES) {
      Frame frame = frameOf(route, datagram);
      Packet blanked = Packet.in(Packet.in(frame).withoutPayload());
      int start = blanked.startOf(Header.MAD);

      assertThat(Arrays.copyOfRange(blanked.frame().bytes(), start, start + DATAGRAM_BYTES))
          .isEqualTo(Arrays.copyOf(Arrays.copyOf(datagram.array(), kept), DATAGRAM_BYTES));
      assertThat(blanked.frame().bytes()).hasSameSizeAs(frame.bytes());
      assertThat(blanked.isIcrcRight()).isTrue();
    }
  }

  private static ByteBuffer datagram(int type, int attribute) {
    byte[] bytes = new byte[DATAGRAM_BYTES];
    Arrays.fill(bytes, FILLER);
    return ByteBuffer.wrap(bytes).put(1, (byte) type).putShort(16, (short) attribute);
  }

  /** With a right ICRC, and other checksums that depend on the datagram. */
  private static Frame frameOf(Route route, ByteBuffer datagram) {
    Frame headers =
        new PacketBuilder(route, Operation.SEND_ONLY.in(Opcodes.UD), 1, 0, DATAGRAM_BYTES)
            .at(0, "");
    ByteBuffer bytes = ByteBuffer.allocate(headers.wireLength());
    bytes.put(headers.bytes()).put(datagram.array());
    Frame frame = new Frame(0, headers.link(), bytes.array(), headers.wireLength(), "");
    Packet packet = Packet.in(frame);
    int icrc = Icrc.of(packet, bytes.position());
    bytes.putInt(icrc);
    if (packet.has(Header.UDP)) {
      Header.UDP.field("checksum").set(bytes.array(), packet.startOf(Header.UDP), icrc);
    } else {
      bytes.putShort((short) icrc);
    }
    return frame;
  }
}
