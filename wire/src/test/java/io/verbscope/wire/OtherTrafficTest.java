package io.verbscope.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is RDMA but is not decoded, and what is no RDMA. */
class OtherTrafficTest {
  private static final String MACS = "020000000002020000000001";

  @TempDir Path folder;

  @Test
  void iwarpIsWhatTsharkTakesForIt() throws Exception {
    String send = "0016" + "4143" + "00000000000000000000000100000000" + "01020304" + "00000000";
    List<Frame> frames =
        List.of(
            tcp(1, 2, 0, hexOf("MPA ID Req Frame") + "00010000"),
            tcp(2, 1, 0, hexOf("MPA ID Rep Frame") + "00010000"),
            tcp(1, 2, 20, send),
            tcp(3, 4, 0, hexOf("an ordinary message over TCP")),
            tcp(3, 4, 28, ""));

    assertThat(frames.stream().map(frame -> describe(frame).contains("iWARP")))
        .containsExactly(true, true, true, false, false)
        .containsExactlyElementsOf(
            Captures.tshark(Captures.write(folder.resolve("x"), frames), List.of("frame.protocols"))
                .stream()
                .map(protocols -> protocols.contains("iwarp_mpa"))
                .toList());
  }

  @Property(seed = "3", tries = 300)
  void randomDataOfAnyLengthIsPlainTcp(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    byte[] data = new byte[random.nextInt(60)];
    random.nextBytes(data);
    Frame frame = tcp(1, 2, 0, HexFormat.of().formatHex(data));

    assertThat(describe(frame.cutTo(random.nextInt(34, 120)))).isEqualTo("1 of TCP");
  }

  @Test
  void eachKindIsCounted() {
    Frame segment = tcp(1, 2, 0, "");

    assertThat(
            describe(
                segment,
                Wrapping.ERSPAN_2.around(segment),
                segment.cutTo(20),
                ethernet(MACS + "0806" + "00".repeat(28))))
        .isEqualTo(
            "2 of TCP, 1 of other Ethernet protocols, 1 cut before the end of a transport header");
  }

  @Test
  void theOpcodesOfDcHaveTsharksNames() throws Exception {
    List<Frame> frames = new ArrayList<>();
    List<String> ours = new ArrayList<>();
    for (int opcode = Opcodes.DC; opcode <= Opcodes.Operation.FETCH_ADD.in(Opcodes.DC); opcode++) {
      String udp = "c00012b700500000%02x00ffff0000002a00000001".formatted(opcode) + "11".repeat(60);
      frames.add(ipv4(17, 1, 2, udp));
      ours.add(Opcodes.nameOf(Packet.in(frames.getLast()).opcode()));
    }

    assertThat(
            Captures.tshark(Captures.write(folder.resolve("x"), frames), List.of("_ws.col.Info")))
        .map(info -> info.replaceAll(" QP=.*|RDMA ", "").replace("Immediate", "with imm"))
        // Wireshark leaves a word out of this one.
        .map(info -> info.replace("DC Last", "DC Send Last").replace(' ', '_'))
        .usingElementComparator(String.CASE_INSENSITIVE_ORDER)
        .containsExactlyElementsOf(ours);
  }

  private static String describe(Frame... frames) {
    OtherTraffic others = new OtherTraffic();
    List.of(frames).forEach(others::packetIn);
    return others.describe();
  }

  private static Frame tcp(int from, int to, int sequence, String data) {
    String header =
        "%04x%04x%08x000000005018ffff00000000".formatted(40_000 + from, 40_000 + to, sequence);
    return ipv4(6, from, to, header + data);
  }

  private static Frame ipv4(int protocol, int from, int to, String data) {
    String header =
        "08004500%04x0001000040%02x0000c00002%02xc00002%02x"
            .formatted(20 + data.length() / 2, protocol, from, to);
    return ethernet(MACS + header + data);
  }

  private static Frame ethernet(String hex) {
    return new Frame(0, LinkType.ETHERNET, HexFormat.of().parseHex(hex), hex.length() / 2, "");
  }

  private static String hexOf(String text) {
    return HexFormat.of().formatHex(text.getBytes(US_ASCII));
  }
}
