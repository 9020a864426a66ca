package io.verbscope.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RocePacketTest {
  private static final Path CAPTURES = Path.of("src/test/resources");
  private static final int ICRC_BYTES = 4;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"healthy.pcap", "rping.pcap", "ud-pingpong.pcap", "stale-rkey.pcap"})
  void headersAreWhatTsharkSees(String capture) throws Exception {
    List<String> ours = new ArrayList<>();
    for (byte[] frame : framesOf(capture)) {
      RocePacket packet = RocePacket.parse(frame);
      String syndrome =
          packet.syndrome().isPresent() ? Integer.toString(packet.syndrome().getAsInt()) : "";
      ours.add(
          String.format(
              "%s\t%s\t%d\t0x%06x\t%d\t%s",
              packet.source().getHostAddress(),
              packet.destination().getHostAddress(),
              packet.opcode(),
              packet.destQp(),
              packet.psn(),
              syndrome));
    }

    assertThat(ours)
        .isNotEmpty()
        .isEqualTo(
            tshark(
                CAPTURES.resolve(capture),
                "ip.src ip.dst infiniband.bth.opcode infiniband.bth.destqp infiniband.bth.psn"
                    + " infiniband.aeth.syndrome"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"healthy.pcap", "rping.pcap", "ud-pingpong.pcap"})
  void cuttingAtThePayloadKeepsEveryHeaderAndNoData(String capture) throws Exception {
    Path cut = folder.resolve("cut.pcap");
    List<String> payloadLengths = tshark(CAPTURES.resolve(capture), "data.len");
    List<byte[]> frames = framesOf(capture);
    try (OutputStream out = Files.newOutputStream(cut)) {
      PcapWriter writer = new PcapWriter(out);
      for (int i = 0; i < frames.size(); i++) {
        byte[] frame = frames.get(i);
        int offset = RocePacket.parse(frame).lengthWithoutPayload(frame.length);
        writer.write(1_700_000_000_123_456_789L, Arrays.copyOf(frame, offset), frame.length);
        if (!payloadLengths.get(i).isEmpty()) {
          assertThat(frame.length - offset - ICRC_BYTES)
              .as("payload of frame %d", i + 1)
              .isEqualTo(Integer.parseInt(payloadLengths.get(i)));
        }
      }
    }

    String headers =
        "frame.len infiniband.bth.psn infiniband.reth.r_key infiniband.reth.dmalen"
            + " infiniband.aeth.msn infiniband.deth.srcqp infiniband.immdt";
    assertThat(String.join("", payloadLengths)).isNotEmpty();
    assertThat(tshark(cut, headers)).isEqualTo(tshark(CAPTURES.resolve(capture), headers));
    assertThat(tshark(cut, "frame.time_epoch")).containsOnly("1700000000.123456789");
  }

  @Test
  void vlanTagsAndIpv6AreSteppedOver() throws Exception {
    String ethernet = "020000000002020000000001" + "88a80001" + "81000002" + "86dd";
    String ipv6 =
        "6000000000281140"
            + "20010db8000000000000000000000001"
            + "20010db8000000000000000000000002";
    byte[] frame =
        HexFormat.of()
            .parseHex(
                ethernet
                    + ipv6
                    + "c00012b700280000"
                    + "0c00ffff0000002a80000063"
                    + "00".repeat(20));
    Path file = folder.resolve("v6.pcap");
    try (OutputStream out = Files.newOutputStream(file)) {
      new PcapWriter(out).write(0, frame, frame.length);
    }

    RocePacket packet = RocePacket.parse(frame);
    assertThat(tshark(file, "ipv6.dst infiniband.bth.destqp infiniband.bth.psn"))
        .containsExactly("2001:db8::2\t0x00002a\t99");
    assertThat(packet)
        .isEqualTo(
            new RocePacket(
                InetAddress.ofLiteral("2001:db8::1"),
                InetAddress.ofLiteral("2001:db8::2"),
                12,
                42,
                99,
                OptionalInt.empty(),
                frame.length - ICRC_BYTES));
  }

  @Property(seed = "7", tries = 3000)
  void aCutOrScrambledFrameIsParsedWithinItsBoundsOrPassedOver(@ForAll long seed)
      throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    List<byte[]> frames = framesOf("stale-rkey.pcap");
    byte[] frame = Arrays.copyOf(frames.get(random.nextInt(frames.size())), random.nextInt(1, 90));
    for (int i = random.nextInt(4); i > 0; i--) {
      frame[random.nextInt(frame.length)] = (byte) random.nextInt();
    }

    RocePacket packet = RocePacket.parse(frame);
    if (packet != null) {
      assertThat(frame.length).isGreaterThanOrEqualTo(54);
      assertThat(packet.payloadOffset()).isBetween(54, frame.length + 28);
    }
  }

  private static List<byte[]> framesOf(String capture) throws IOException {
    ByteBuffer file =
        ByteBuffer.wrap(Files.readAllBytes(CAPTURES.resolve(capture)))
            .order(ByteOrder.LITTLE_ENDIAN)
            .position(24);
    List<byte[]> frames = new ArrayList<>();
    while (file.hasRemaining()) {
      byte[] frame = new byte[file.getInt(file.position() + 8)];
      file.position(file.position() + 16).get(frame);
      frames.add(frame);
    }
    return frames;
  }

  private static List<String> tshark(Path file, String fields)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "tshark", "-r", file.toString(), "--disable-protocol", "rpcordma", "-T", "fields"));
    for (String field : fields.split(" ", -1)) {
      command.addAll(List.of("-e", field));
    }
    Process tshark =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    List<String> lines = new String(tshark.getInputStream().readAllBytes(), UTF_8).lines().toList();
    assertThat(tshark.waitFor()).isZero();
    return lines;
  }
}
