package io.verbscope.wire.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbscope.wire.Captures;
import io.verbscope.wire.Frame;
import io.verbscope.wire.LinkType;
import io.verbscope.wire.Packet;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaptureReaderTest {
  private static final Path ORIGINAL = Captures.FOLDER.resolve("stale-rkey.pcap");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "-F pcap, 1000",
    "-F pcapng, 1",
    "-F pcapng -s 70, 1",
    "-F nsecpcap -T rawip -C 14, 1",
    "-F nsecpcap -T rawip4 -C 14, 1"
  })
  void whatEditcapMakesOfACaptureHasTheSamePackets(String flags, long nanosPerTick)
      throws Exception {
    Path file = folder.resolve("converted");
    Captures.run(
        Stream.concat(Stream.of(("editcap " + flags).split(" ", -1)), Stream.of(ORIGINAL, file))
            .toArray());

    assertThat(describe(Files.readAllBytes(file), 1))
        .isEqualTo(describe(Files.readAllBytes(ORIGINAL), nanosPerTick));
  }

  @Test
  void rawErfIsReadAsTsharkReadsIt() throws Exception {
    ByteArrayOutputStream records = new ByteArrayOutputStream();
    for (Frame frame : Captures.framesOf(ORIGINAL)) {
      records.write(Erf.wrap(frame, 0));
    }
    Path file = Files.write(folder.resolve("raw"), records.toByteArray());
    List<String> fields = List.of("frame.time_epoch", "frame.len", "infiniband.bth.psn");

    assertThat(Captures.tshark(file, fields)).isEqualTo(Captures.tshark(ORIGINAL, fields));
    assertThat(describe(records.toByteArray(), 1))
        .isEqualTo(describe(Files.readAllBytes(ORIGINAL), 1));
  }

  @Test
  void theOtherByteOrderAndGzipHaveTheSamePackets() throws IOException {
    byte[] original = Files.readAllBytes(ORIGINAL);
    ByteBuffer little = ByteBuffer.wrap(original).order(ByteOrder.LITTLE_ENDIAN);
    ByteBuffer big =
        ByteBuffer.wrap(original.clone()).putInt(0, little.getInt(0)).putInt(20, little.getInt(20));
    big.putShort(4, little.getShort(4)).putShort(6, little.getShort(6));
    for (int record = 24; record < original.length; record += 16 + little.getInt(record + 8)) {
      for (int word = record; word < record + 16; word += 4) {
        big.putInt(word, little.getInt(word));
      }
    }

    assertThat(describe(big.array(), 1)).isEqualTo(describe(original, 1));
    assertThat(describe(gzip(original), 1)).isEqualTo(describe(original, 1));
  }

  @Test
  void sectionsAndInterfacesEachHaveTheirOwnLinkTypeAndUnitOfTime() throws Exception {
    Path merged = folder.resolve("merged.pcapng");
    Captures.run("mergecap", "-a", "-w", merged, ORIGINAL, Captures.FOLDER.resolve("cooked2.pcap"));
    // A big-endian section: its interface counts 1/1024 s from second 100, and has one simple block
    // too.
    String section = "0a0d0d0a0000001c1a2b3c4d00010000ffffffffffffffff0000001c";
    String place =
        "000000010000002c00f7000000000000"
            + "000900018a000000"
            + "000e00080000000000000064"
            + "000000000000002c";
    String packets =
        "0000000600000024000000000000000000000600000000010000000907000000"
            + "00000024"
            + "00000003000000140000000108000000"
            + "00000014";
    Files.write(
        merged, HexFormat.of().parseHex(section + place + packets), StandardOpenOption.APPEND);
    List<Frame> frames = Captures.framesOf(merged);

    assertThat(frames)
        .extracting(Frame::link)
        .containsSubsequence(
            LinkType.ETHERNET, LinkType.LINUX_COOKED_2, LinkType.INFINIBAND, LinkType.INFINIBAND);
    assertThat(frames.get(frames.size() - 2))
        .extracting(Frame::epochNanos, Frame::wireLength)
        .containsExactly(101_500_000_000L, 9);
    assertThat(frames.getLast().bytes()).containsExactly(8);
    assertThat(frames.getFirst().epochNanos())
        .isEqualTo(Captures.framesOf(ORIGINAL).getFirst().epochNanos());
  }

  @Test
  void aFileCutAnywhereGivesAllThatCameBefore() throws IOException {
    List<String> whole = describe(Files.readAllBytes(ORIGINAL), 1);
    for (byte[] file : List.of(Files.readAllBytes(ORIGINAL), pcapng())) {
      int cleanEnds = 0;
      for (int length = 24; length <= file.length; length++) {
        CaptureReader reader = new CaptureReader(new ByteArrayInputStream(file, 0, length));
        for (Frame frame = reader.next(); frame != null; frame = reader.next()) {
          assertThat(describe(frame, 1)).isEqualTo(whole.get((int) reader.count() - 1));
        }
        cleanEnds += reader.isCutShort() || reader.count() == 0 ? 0 : 1;
        assertThat(reader.count()).isGreaterThanOrEqualTo(cleanEnds);
      }
      assertThat(cleanEnds).isEqualTo(whole.size());
    }
    byte[] zipped = gzip(Files.readAllBytes(ORIGINAL));
    assertThat(whole)
        .startsWith(describe(Arrays.copyOf(zipped, zipped.length - 30), 1).toArray(String[]::new));
  }

  @Test
  void anAbsurdLengthIsRefusedWithItsOffsetAndOtherFilesByName() throws IOException {
    byte[] file = Files.readAllBytes(ORIGINAL);
    ByteBuffer.wrap(file).putInt(32, -16);

    assertThatThrownBy(() -> Captures.framesOf(file))
        .hasMessageContaining("at offset 24 claims 4043309055 bytes");
    assertThatThrownBy(() -> Captures.framesOf("Dear reader, this is a letter.".getBytes(UTF_8)))
        .hasMessage("is not a pcap, pcapng or ERF file");
    assertThatThrownBy(() -> Captures.framesOf(new byte[0])).hasMessageStartingWith("is empty");
  }

  @Property(seed = "11", tries = 2000)
  void damageIsReadOrRefusedAndNothingElse(@ForAll long seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    byte[] file = random.nextBoolean() ? pcapng() : Files.readAllBytes(ORIGINAL);
    if (random.nextInt(4) == 0) {
      file[20] = (byte) Erf.LINK_TYPE;
    }
    byte[] damaged = random.nextInt(8) == 0 ? gzip(file) : file;
    for (int i = 0; i < 3; i++) {
      damaged[random.nextInt(150)] = (byte) random.nextInt();
    }
    try {
      assertThat(Captures.framesOf(damaged))
          .allMatch(frame -> frame.bytes().length <= frame.wireLength());
    } catch (CaptureFormatException refused) {
      assertThat(refused)
          .hasMessageMatching(".*(damaged|is not|link type|of version|ends within).*");
    }
  }

  private static byte[] pcapng() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    PcapngWriter writer = new PcapngWriter(out);
    for (Frame frame : Captures.framesOf(ORIGINAL)) {
      writer.write(frame, "a0", "a comment");
    }
    return out.toByteArray();
  }

  private static byte[] gzip(byte[] file) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (GZIPOutputStream zipped = new GZIPOutputStream(out)) {
      zipped.write(file);
    }
    return out.toByteArray();
  }

  private static List<String> describe(byte[] file, long nanosPerTick) throws IOException {
    List<String> packets =
        Captures.framesOf(file).stream()
            .filter(frame -> Packet.in(frame) != null)
            .map(frame -> describe(frame, nanosPerTick))
            .toList();
    assertThat(packets).isNotEmpty();
    return packets;
  }

  private static String describe(Frame frame, long nanosPerTick) {
    return frame.epochNanos() / nanosPerTick * nanosPerTick + " " + Packet.in(frame).fingerprint();
  }
}
