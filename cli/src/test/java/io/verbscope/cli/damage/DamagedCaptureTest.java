package io.verbscope.cli.damage;

import static io.verbscope.cli.damage.Damage.oddNumber;
import static io.verbscope.cli.damage.Damage.oneOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbscope.wire.Frame;
import io.verbscope.wire.file.CaptureReader;
import io.verbscope.wire.file.PcapWriter;
import io.verbscope.wire.file.PcapngWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The lab's captures in each format, damaged, through the commands. */
class DamagedCaptureTest {
  private static final Path CAPTURES = Folders.CHECKOUT.resolve("wire/src/test/resources");
  private static final int MOST_FRAMES = 80;
  private static final int ETHERNET_IP_UDP_BYTES = 42;
  private static final int RECORD_HEADER_BYTES = 16;

  @TempDir Path folder;

  @Test
  void damageToAFileGivesAnAnswerOrOneLine() {
    Trials.run(
        "damaged captures",
        30,
        random -> {
          byte[] file = Damage.to(inAnyFormat(anyCapture(random), random), random);
          Commands.runSome(1, Commands.ON_PACKETS, saved(file), random);
        });
  }

  @Test
  void absurdHeadersAndTimesGiveAnAnswer() {
    Trials.run(
        "absurd packets",
        25,
        random -> {
          List<Frame> frames = anyCapture(random);
          for (int i = oneOf(random, 1, 5, 40); i > 0; i--) {
            Frame spoiled = spoiled(oneOf(random, frames), random);
            frames.add(random.nextInt(frames.size() + 1), spoiled);
            if (random.nextBoolean()) {
              frames.remove(random.nextInt(frames.size()));
            }
          }
          Commands.runSome(2, Commands.ON_PACKETS, saved(inAnyFormat(frames, random)), random);
        });
  }

  @Test
  void diagnoseUsesThePacketsBeforeAnAbsurdLength() throws IOException {
    Path sound = CAPTURES.resolve("stale-rkey.pcap");
    byte[] bytes = Files.readAllBytes(sound);
    byte[] longer = Arrays.copyOf(bytes, bytes.length + RECORD_HEADER_BYTES);
    Arrays.fill(longer, bytes.length, longer.length, (byte) -1);
    Path damaged = saved(longer);

    Commands.Result diagnosis = Commands.run("diagnose", damaged);
    assertThat(diagnosis.out()).startsWith("error: remote-access");
    assertThat(diagnosis.err())
        .hasLineCount(1)
        .contains("warning", "at offset " + bytes.length, "the rest of it is left out");

    Commands.Result packets = Commands.run("packets", damaged);
    assertThat(packets.status()).isEqualTo(2);
    assertThat(packets.out()).isEqualTo(Commands.run("packets", sound).out());
  }

  @Test
  void aNewerVersionIsRefusedByName() throws IOException {
    byte[] pcap = pcap(List.of(), false);
    pcap[4] = 3;
    assertThat(Commands.run("packets", saved(pcap)).err())
        .contains("is a pcap file of version 3.4, and this verbscope reads up to version 2");

    byte[] pcapng = pcapng(List.of());
    pcapng[12] = 2;
    assertThat(Commands.run("diagnose", saved(pcapng)).err())
        .contains("is a pcapng file of version 2.0, and this verbscope reads up to version 1");
  }

  @Test
  void theNamesOfInterfacesCannotFillTheHeap() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Frame frame = anyCapture(new SplittableRandom(0)).getFirst();
    new PcapngWriter(out).write(frame, "n".repeat(60_000), "");
    byte[] section = pcapng(List.of());
    byte[] described = Gzip.of(Arrays.copyOfRange(out.toByteArray(), section.length, out.size()));
    out.reset();
    out.write(Gzip.of(section));
    for (int i = 0; i < 4500; i++) {
      out.write(described);
    }

    assertThat(Commands.run("packets --json", saved(out.toByteArray())).out()).hasLineCount(4500);
  }

  private static Frame spoiled(Frame frame, SplittableRandom random) {
    byte[] bytes = frame.bytes().clone();
    long time = frame.epochNanos();
    int wireLength = frame.wireLength();
    switch (random.nextInt(8)) {
      case 0 -> time = oneOf(random, 0L, time) + oddNumber(random);
      case 1 -> wireLength = (int) oddNumber(random) & Integer.MAX_VALUE;
      case 2, 3 -> bytes = bytes.length == 0 ? bytes : Damage.to(bytes, random);
      default -> {
        // The transport headers, where the opcode, the PSN and the lengths are.
        int at = ETHERNET_IP_UDP_BYTES + oneOf(random, 0, 9, 11, 12, 24, random.nextInt(60));
        if (at < bytes.length) {
          bytes[at] = (byte) oneOf(random, random.nextInt(32), random.nextInt()).intValue();
        }
      }
    }
    return new Frame(time, frame.link(), bytes, wireLength, frame.place());
  }

  private static List<Frame> anyCapture(SplittableRandom random) throws IOException {
    List<Frame> frames = new ArrayList<>();
    try (InputStream in = Files.newInputStream(oneOf(random, Folders.filesIn(CAPTURES)))) {
      CaptureReader reader = new CaptureReader(in);
      for (Frame frame = reader.next();
          frame != null && frames.size() < MOST_FRAMES;
          frame = reader.next()) {
        frames.add(frame);
      }
    }
    return frames;
  }

  private static byte[] inAnyFormat(List<Frame> frames, SplittableRandom random)
      throws IOException {
    byte[] file =
        switch (random.nextInt(5)) {
          case 0 -> pcap(frames, false);
          case 1 -> pcap(frames, true);
          case 2 -> rawErf(frames);
          default -> pcapng(frames);
        };
    return random.nextInt(6) == 0 ? Gzip.of(file) : file;
  }

  private static byte[] pcap(List<Frame> frames, boolean erf) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    PcapWriter writer = new PcapWriter(out, erf, PcapWriter.Precision.NANOSECONDS);
    for (Frame frame : frames) {
      writer.write(frame);
    }
    return out.toByteArray();
  }

  private static byte[] rawErf(List<Frame> frames) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteBuffer wrapped = ByteBuffer.wrap(pcap(frames, true)).order(ByteOrder.LITTLE_ENDIAN);
    for (int at = PcapWriter.headerBytes(); at < wrapped.limit(); ) {
      int length = wrapped.getInt(at + 8);
      out.write(wrapped.array(), at + RECORD_HEADER_BYTES, length);
      at += RECORD_HEADER_BYTES + length;
    }
    return out.toByteArray();
  }

  private static byte[] pcapng(List<Frame> frames) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    PcapngWriter writer = new PcapngWriter(out);
    for (Frame frame : frames) {
      writer.write(frame, "a0", "");
    }
    return out.toByteArray();
  }

  private Path saved(byte[] file) throws IOException {
    return Files.write(folder.resolve("capture"), file);
  }
}
