package io.verbscope.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TunnelTest {
  private static final Path RPING = Captures.FOLDER.resolve("rping.pcap");

  @TempDir Path folder;

  @Test
  void everyFieldOfEachTunnelAndOfWhatItCarriesIsWhatTsharkSees() throws Exception {
    List<Frame> frames = new ArrayList<>();
    for (Path capture : PacketTest.captures()) {
      List<Frame> plain =
          Captures.framesOf(capture).stream()
              .filter(frame -> frame.link() == LinkType.ETHERNET && Packet.in(frame) != null)
              .limit(8)
              .toList();
      // Wireshark takes Linux's port for another protocol's.
      for (Wrapping wrapping : Wrapping.values()) {
        plain.stream()
            .filter(frame -> wrapping != Wrapping.GRE_OF_IP || frame.bytes()[12] == 8)
            .filter(_ -> wrapping != Wrapping.VXLAN_OF_LINUX)
            .forEach(frame -> frames.add(wrapping.around(frame)));
      }
      plain.forEach(frame -> frames.add(Wrapping.ERSPAN_2.around(Wrapping.VXLAN.around(frame))));
    }

    assertThat(TsharkFields.assertAgrees(Captures.write(folder.resolve("all.pcap"), frames)))
        .contains(Header.GRE_KEY, Header.ERSPAN_2, Header.ERSPAN_3, Header.VXLAN, Header.CM_REQ);
  }

  @ParameterizedTest
  @EnumSource
  void aPacketInATunnelIsTheSamePacket(Wrapping wrapping) throws IOException {
    for (Frame frame : Captures.framesOf(RPING)) {
      Packet plain = Packet.in(frame);
      Packet carried = Packet.in(wrapping.around(frame));

      assertThat(carried.fingerprint()).isEqualTo(plain.fingerprint());
      assertThat(carried.payloadLength()).isEqualTo(plain.payloadLength());
      assertThat(carried.isIcrcRight()).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"VXLAN", "GRE_WITH_EVERY_OPTION"})
  void itsChecksumIsNotKeptWithoutThePayload(Wrapping wrapping) throws IOException {
    Frame frame =
        wrapping.around(Captures.framesOf(Captures.FOLDER.resolve("healthy.pcap")).get(2));
    byte[] kept = Packet.in(frame).withoutPayload().bytes();
    frame.bytes()[wrapping == Wrapping.VXLAN ? 40 : 38] ^= 1;

    assertThat(Packet.in(frame).withoutPayload().bytes()).isEqualTo(kept);
  }

  @Test
  void tunnelsAreFollowedFourDeep() throws IOException {
    Frame frame = Captures.framesOf(RPING).getFirst();
    for (int i = 0; i < 4; i++) {
      frame = Wrapping.GRE.around(frame);
    }
    OtherTraffic others = new OtherTraffic();

    assertThat(others.packetIn(frame)).isNotNull();
    assertThat(others.packetIn(Wrapping.GRE.around(frame))).isNull();
    assertThat(others.describe()).isEqualTo("1 in a tunnel that is unknown or too deep");
  }

  @Property(seed = "11", tries = 300)
  void aCutOrScrambledTunnelIsReadWithinItsBoundsOrCounted(
      @ForAll long seed, @ForAll Wrapping wrapping) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    for (Frame plain : Captures.framesOf(RPING)) {
      Frame whole = wrapping.around(plain);
      byte[] bytes = Arrays.copyOf(whole.bytes(), random.nextInt(1, 400));
      for (int i = random.nextInt(4); i > 0; i--) {
        bytes[random.nextInt(Math.min(bytes.length, 120))] = (byte) random.nextInt();
      }
      OtherTraffic others = new OtherTraffic();
      Packet packet = others.packetIn(new Frame(0, whole.link(), bytes, whole.wireLength(), ""));

      assertThat(others.frames()).isEqualTo(packet == null ? 1 : 0);
      if (packet != null) {
        assertThat(packet.tunnel().parts())
            .allMatch(part -> part.start() + part.header().size() <= bytes.length);
        assertThat(Packet.in(packet.withoutPayload()).fingerprint())
            .isEqualTo(packet.fingerprint());
      }
    }
  }
}
