package io.verbscope.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbscope.wire.Opcodes.Operation;
import io.verbscope.wire.Packet.Protocol;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PacketTest {
  private static final byte[] NO_GID = {};
  private static final Route LOCAL =
      new Route(Protocol.INFINIBAND, NO_GID, NO_GID, 7, 9, 3, 0, 0, 0x8001);

  @TempDir Path folder;

  /** The project's own, and any under the folder that {@code VERBSCOPE_CAPTURES} names. */
  static List<Path> captures() throws IOException {
    List<Path> files = new ArrayList<>();
    for (Path root :
        Stream.of(Captures.FOLDER.toString(), System.getenv("VERBSCOPE_CAPTURES"))
            .filter(Objects::nonNull)
            .map(Path::of)
            .toList()) {
      try (Stream<Path> all = Files.walk(root)) {
        all.filter(file -> file.toString().endsWith(".pcap")).sorted().forEach(files::add);
      }
    }
    return files;
  }

  @ParameterizedTest
  @MethodSource("captures")
  void everyFieldIsWhatTsharkSeesAndEveryIcrcIsRight(Path capture) throws Exception {
    assertThat(TsharkFields.assertAgrees(capture)).contains(Header.BTH);
    assertThat(packetsOf(capture)).allMatch(Packet::isIcrcRight);
  }

  @Test
  void everyNumberReadsBackAmongOtherBits() {
    SplittableRandom random = new SplittableRandom(1);
    for (Header header : Header.values()) {
      byte[] bytes = new byte[1 + header.size()];
      for (Bits field :
          header.fields().stream().filter(bits -> bits.width() <= Long.SIZE).toList()) {
        long value = (random.nextLong() | Long.MIN_VALUE) >>> (Long.SIZE - field.width());
        random.nextBytes(bytes);
        field.set(bytes, 1, value);

        assertThat(field.get(bytes, 1)).as("%s", field).isEqualTo(value);
      }
    }
  }

  @Test
  void everyHeaderHasABitOfItsOwnAmongAPacketsParts() {
    for (Header header : Header.values()) {
      Parts parts = new Parts();
      parts.add(header, 0);

      assertThat(Stream.of(Header.values()).filter(parts::has)).containsExactly(header);
    }
  }

  // Wireshark 4.0 cuts the label short, and reads the rate from the label's first byte.
  @Test
  void aConnectionRequestsFlowLabelAndRateAreAtTheEndsOfTheirWord() throws IOException {
    Packet request = packetsOf(Captures.FOLDER.resolve("rping.pcap")).getFirst();

    assertThat(request.get(Header.PRIMARY_PATH, "flow_label")).isEqualTo(0x28998);
    assertThat(request.get(Header.PRIMARY_PATH, "rate")).isEqualTo(0);
  }

  @Test
  void theLabsCapturesHaveWhatTheyAreNamedFor() throws IOException {
    assertThat(packetsOf(Captures.FOLDER.resolve("ipv6.pcap")))
        .isNotEmpty()
        .allMatch(packet -> packet.has(Header.IPV6));
    assertThat(packetsOf(Captures.FOLDER.resolve("vlan.pcap")))
        .isNotEmpty()
        .allMatch(packet -> packet.get(Header.VLAN, "id") == 5);
  }

  @Test
  void builtPacketsOfEveryKindOnEveryLinkAreWhatTsharkSees() throws Exception {
    byte[] v4 = HexFormat.of().parseHex("00000000000000000000ffffc0000201");
    byte[] v6 = InetAddress.ofLiteral("2001:db8::1").getAddress();
    List<Frame> frames = new ArrayList<>();
    for (Route route :
        List.of(
            LOCAL,
            route(Protocol.INFINIBAND, v6),
            route(Protocol.ROCE_V1, v6),
            route(Protocol.ROCE_V2, v4),
            route(Protocol.ROCE_V2, v6))) {
      for (int opcode = 0; opcode < 0x80; opcode++) {
        if (Opcodes.isKnown(opcode)) {
          frames.add(
              new PacketBuilder(route, opcode, 0x123456, 0x1_000001, 0)
                  .at(1_700_000_000_123_456_789L, ""));
        }
      }
    }
    Path file = Captures.write(folder.resolve("built.pcap"), frames);

    assertThat(TsharkFields.assertAgrees(file))
        .contains(Header.LRH, Header.GRH, Header.IPV6, Header.IETH, Header.DETH, Header.ATOMIC_ETH);
    assertThat(Captures.tshark(file, List.of("_ws.malformed"))).containsOnly("");
    assertThat(
            Captures.run(
                "tshark",
                "-r",
                file,
                "-o",
                "ip.check_checksum:TRUE",
                "-Y",
                "ip.checksum.status != 1"))
        .isEmpty();
    assertThat(packetsOf(file))
        .hasSameSizeAs(frames)
        .allMatch(packet -> packet.isReconstructed() && packet.psn() == 1);
  }

  @Test
  void theSubnetAdministratorsRecordsAreWhatTsharkSees() throws Exception {
    SplittableRandom random = new SplittableRandom(5);
    List<Frame> frames = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      byte[] headers =
          new PacketBuilder(LOCAL, Operation.SEND_ONLY.in(Opcodes.UD), 1, i, 256).at(0, "").bytes();
      byte[] bytes = new byte[headers.length + 256 + 6];
      random.nextBytes(bytes);
      ByteBuffer.wrap(bytes)
          .put(headers)
          .putInt(0x01030281)
          .putShort(headers.length + 16, (short) (i % 2 == 0 ? 0x35 : 0x38))
          .put(headers.length + 24, new byte[12]);
      frames.add(new Frame(0, LinkType.INFINIBAND, bytes, bytes.length, ""));
    }

    assertThat(TsharkFields.assertAgrees(Captures.write(folder.resolve("sa.pcap"), frames)))
        .contains(Header.PATH_RECORD, Header.MC_MEMBER_RECORD);
  }

  @Test
  void stackedTagsCongestionMarksAndPausesAreWhatTsharkSees() throws Exception {
    String macs = "020000000002020000000001";
    String marked =
        "6030000000281140"
            + "20010db8000000000000000000000001"
            + "20010db8000000000000000000000002";
    Frame notification =
        ethernet(
            macs
                + "81000001"
                + "81000002"
                + "86dd"
                + marked
                + "c00012b700280000"
                + "8100ffff4000002a00000000"
                + "00".repeat(20));
    Frame pause =
        ethernet(
            macs + "8808" + "0101" + "0089" + "0001000200030004000500060007ffff" + "00".repeat(26));

    assertThat(
            TsharkFields.assertAgrees(
                Captures.write(folder.resolve("congestion.pcap"), List.of(notification, pause))))
        .contains(Header.VLAN, Header.PFC);
    Packet packet = Packet.in(notification);
    assertThat(
            List.of(
                Opcodes.nameOf(packet.opcode()),
                packet.metCongestion(),
                packet.get(Header.BTH, "becn"),
                packet.payloadLength()))
        .isEqualTo(List.of("CNP", true, 1L, 0));
  }

  // tshark 4.0 knows no XRC.
  @Test
  void anXrcRequestNamesItsSharedQueueBeforeItsOtherHeadersAndAResponseDoesNot() {
    String route = "00020009000c0007";
    Frame request =
        infiniband(
            route
                + "aa00ffff0000002a00000063"
                + "00abcdef"
                + "00000000000010000000007700000004"
                + "01020304"
                + "00".repeat(6));
    Packet packet = Packet.in(request);

    assertThat(
            List.of(
                Opcodes.nameOf(packet.opcode()),
                packet.get(Header.XRCETH, "srq"),
                packet.get(Header.RETH, "rkey"),
                packet.payloadLength()))
        .isEqualTo(List.of("XRC_WRITE_ONLY", 0xabcdefL, 0x77L, 4));
    assertThat(Packet.in(infiniband(route + "b100ffff0000002a00000063" + "62000001")).syndrome())
        .hasToString("NAK (remote access error)");
  }

  @Test
  void eachRnrTimerIsTheWaitThatTsharkNames() throws Exception {
    List<Frame> frames =
        IntStream.range(0, 32)
            .mapToObj(
                code ->
                    new PacketBuilder(LOCAL, Operation.ACKNOWLEDGE.in(Opcodes.RC), 2, 0, 0)
                        .set(Header.AETH, "syndrome", Syndrome.RNR_NAK | code)
                        .at(0, ""))
            .toList();
    List<Integer> theirs =
        Captures.run("tshark", "-V", "-r", Captures.write(folder.resolve("rnr.pcap"), frames))
            .stream()
            .filter(line -> line.contains("Timer: "))
            .map(
                line ->
                    Integer.parseInt(line.replaceAll(".*Timer: (\\d+)\\.(\\d\\d) ms.*", "$1$20")))
            .toList();

    assertThat(frames.stream().map(frame -> Packet.in(frame).syndrome().waitMicros()))
        .containsExactlyElementsOf(theirs);
  }

  @ParameterizedTest
  @ValueSource(strings = {"healthy.pcap", "rping.pcap", "ud-pingpong.pcap"})
  void cuttingAtThePayloadKeepsEveryHeaderAndNoData(String name) throws Exception {
    Path capture = Captures.FOLDER.resolve(name);
    List<String> payloadLengths = Captures.tshark(capture, List.of("data.len"));
    List<Packet> packets = packetsOf(capture);
    List<Frame> cut = packets.stream().map(Packet::withoutPayload).toList();
    for (int i = 0; i < cut.size(); i++) {
      assertThat(Packet.in(cut.get(i)).fingerprint()).isEqualTo(packets.get(i).fingerprint());
      if (!payloadLengths.get(i).isEmpty()) {
        assertThat(cut.get(i).wireLength() - cut.get(i).bytes().length - Packet.ICRC_BYTES)
            .as("payload of frame %d", i + 1)
            .isEqualTo(Integer.parseInt(payloadLengths.get(i)));
      }
    }

    List<String> headers =
        List.of(
            "frame.len",
            "infiniband.bth.psn",
            "infiniband.reth.r_key",
            "infiniband.reth.dmalen",
            "infiniband.aeth.msn",
            "infiniband.deth.srcqp",
            "infiniband.immdt");
    assertThat(String.join("", payloadLengths)).isNotEmpty();
    assertThat(Captures.tshark(Captures.write(folder.resolve("cut.pcap"), cut), headers))
        .isEqualTo(Captures.tshark(capture, headers));
  }

  @Test
  void theIcrcNoticesAChangedPayloadAndNotARoutersWork() throws IOException {
    Packet packet = packetsOf(Captures.FOLDER.resolve("healthy.pcap")).get(2);
    byte[] bytes = packet.frame().bytes();
    Header.IPV4.field("ttl").set(bytes, packet.startOf(Header.IPV4), 1);
    Header.IPV4.field("ecn").set(bytes, packet.startOf(Header.IPV4), 3);
    assertThat(packet.isIcrcRight()).isTrue();
    bytes[500] ^= 1;
    assertThat(packet.isIcrcRight()).isFalse();
  }

  @Property(seed = "7", tries = 300)
  void aCutOrScrambledFrameIsReadWithinItsBoundsOrPassedOver(@ForAll long seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    for (Frame whole : Captures.framesOf(Captures.FOLDER.resolve("rping.pcap"))) {
      int skipped = List.of(0, 0, 0, 14, 34).get(random.nextInt(5));
      byte[] bytes = Arrays.copyOfRange(whole.bytes(), skipped, skipped + random.nextInt(1, 330));
      for (int i = random.nextInt(4); i > 0; i--) {
        bytes[random.nextInt(Math.min(bytes.length, 90))] = (byte) random.nextInt();
      }
      Packet packet =
          Packet.in(
              new Frame(
                  0,
                  skipped == 0
                      ? LinkType.ETHERNET
                      : skipped == 14 ? LinkType.RAW_IP : LinkType.INFINIBAND,
                  bytes,
                  whole.wireLength(),
                  ""));
      if (packet != null) {
        assertThat(packet.parts())
            .allMatch(part -> part.start() + part.header().size() <= bytes.length);
        assertThat(packet.payloadLength()).isNotNegative();
        assertThat(packet.fingerprint())
            .isEqualTo(Packet.in(packet.withoutPayload()).fingerprint());
        assertThat(packet.icrc() != null || !packet.isIcrcRight()).isTrue();
      }
    }
  }

  private static Route route(Protocol protocol, byte[] gid) {
    return new Route(protocol, gid, gid, 7, 9, 3, 106, 64, 0xffff);
  }

  private static Frame ethernet(String hex) {
    return new Frame(0, LinkType.ETHERNET, HexFormat.of().parseHex(hex), hex.length() / 2, "");
  }

  private static Frame infiniband(String hex) {
    return new Frame(0, LinkType.INFINIBAND, HexFormat.of().parseHex(hex), hex.length() / 2, "");
  }

  private static List<Packet> packetsOf(Path capture) throws IOException {
    return Captures.framesOf(capture).stream().map(Packet::in).filter(Objects::nonNull).toList();
  }
}
