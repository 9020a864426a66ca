package io.verbscope.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbscope.wire.Packet.Protocol;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FillerTest {
  private static final List<String> VERDICT = List.of("_ws.col.Info", "_ws.expert.message");
  private static final Path HEALTHY = Captures.FOLDER.resolve("healthy.pcap");

  @TempDir Path folder;

  @Test
  void tsharkCallsACapturedPacketMalformedWithoutItsPayloadButNotWithFiller() throws Exception {
    List<Frame> whole = new ArrayList<>();
    for (Path capture : PacketTest.captures()) {
      Captures.framesOf(capture).stream()
          .map(Packet::in)
          .filter(Objects::nonNull)
          .filter(packet -> packet.payloadLength() > 0 && !packet.has(Header.MAD))
          .forEach(packet -> whole.add(packet.frame()));
    }
    List<Packet> cut =
        whole.stream().map(frame -> Packet.in(Packet.in(frame).withoutPayload())).toList();

    assertThat(verdicts(cut.stream().map(Packet::frame).toList()))
        .isNotEmpty()
        .allMatch(verdict -> verdict.contains("Malformed"));
    assertClean(cut.stream().map(Filler::complete).toList());
  }

  @Test
  void tsharkHasNoComplaintOfAnyKindOfPacketOnAnyLink() throws Exception {
    byte[] v4 = new byte[] {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, (byte) 192, 0, 2, 1};
    byte[] v6 = InetAddress.ofLiteral("2001:db8::1").getAddress();
    List<Frame> frames = new ArrayList<>();
    for (Route route :
        List.of(
            route(Protocol.INFINIBAND, new byte[0]),
            route(Protocol.ROCE_V1, v6),
            route(Protocol.ROCE_V2, v4),
            route(Protocol.ROCE_V2, v6))) {
      for (int opcode : List.of(0, 1, 2, 4, 5, 6, 10, 11, 13, 14, 16, 23, 36, 100, 101)) {
        for (int length : List.of(1, 4, 8, 12, 16, 20, 44, 48, 64, 1024)) {
          PacketBuilder built = new PacketBuilder(route, opcode, 17, frames.size(), length);
          if (built.has(Header.DETH)) {
            built.set(Header.DETH, "source_qp", 18);
          }
          frames.add(Filler.complete(Packet.in(built.at(0, ""))));
        }
      }
    }

    assertClean(frames);
  }

  @Test
  void aTunnelsChecksumIsRightForTheFiller() throws Exception {
    Frame carried = Wrapping.GRE_WITH_EVERY_OPTION.around(Captures.framesOf(HEALTHY).get(2));
    Frame filled = Filler.complete(Packet.in(Packet.in(carried).withoutPayload()));

    assertThat(
            Captures.tshark(
                Captures.write(folder.resolve("x"), List.of(filled)),
                List.of("gre.checksum.status")))
        .containsExactly("1");
  }

  @Test
  void whatWiresharkWouldDecodeAsAManagementDatagramGetsNoFiller() {
    Route route = route(Protocol.INFINIBAND, new byte[0]);
    for (int source = 1; source <= 2; source++) {
      PacketBuilder built = new PacketBuilder(route, 100, 3 - source, 0, 256);
      Frame cut = built.set(Header.DETH, "source_qp", source).at(0, "");

      assertThat(Filler.complete(Packet.in(cut))).isSameAs(cut);
    }
  }

  @Test
  void evenOneByteOfPayloadSaysWhatItIs() {
    Frame built = new PacketBuilder(route(Protocol.ROCE_V1, new byte[16]), 4, 17, 0, 1).at(0, "");

    assertThat(new String(Filler.complete(Packet.in(built)).bytes(), US_ASCII))
        .endsWith("NOT KEPT");
  }

  @Property(seed = "5", tries = 200)
  void fillerIsNeverReadBackAsDataAndNeverReplacesAHeader(@ForAll long seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    for (Frame whole : Captures.framesOf(Captures.FOLDER.resolve("rping.pcap"))) {
      Packet cut = Packet.in(whole.cutTo(random.nextInt(54, whole.wireLength() + 1)));
      Packet back = Packet.in(Filler.complete(cut));
      int kept = back.frame().bytes().length;

      assertThat(back.parts()).isEqualTo(cut.parts());
      assertThat(back.icrc()).isEqualTo(cut.icrc());
      assertThat(back.payloadLength()).isEqualTo(cut.payloadLength());
      assertThat(kept).isLessThanOrEqualTo(cut.frame().bytes().length);
      int transport = back.startOf(Header.BTH);
      assertThat(
              Arrays.mismatch(
                  back.frame().bytes(), transport, kept, whole.bytes(), transport, kept))
          .isEqualTo(-1);
    }
  }

  private void assertClean(List<Frame> frames) throws Exception {
    List<String> verdicts = verdicts(frames);
    assertThat(verdicts).hasSameSizeAs(frames);
    for (int i = 0; i < frames.size(); i++) {
      // RoCE sends no UDP checksum, so Wireshark says this of real packets on IPv6 too.
      String note = Packet.in(frames.get(i)).has(Header.IPV6) ? "Illegal checksum value (0)" : "";
      assertThat(verdicts.get(i)).matches("(RC|UC|UD) [\\w ]+ QP=\\w+ \t" + Pattern.quote(note));
    }
  }

  private List<String> verdicts(List<Frame> frames) throws Exception {
    return Captures.tshark(Captures.write(folder.resolve("x"), frames), VERDICT);
  }

  private static Route route(Protocol protocol, byte[] gid) {
    return new Route(protocol, gid, gid, 7, 9, 3, 106, 64, 0xffff);
  }
}
