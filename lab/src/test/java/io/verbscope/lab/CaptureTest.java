package io.verbscope.lab;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbscope.wire.Frame;
import io.verbscope.wire.LinkType;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code verbscope capture}, on streams and on a veth pair in a network namespace of its own. */
@ResourceLock(Lanes.HOST)
class CaptureTest {
  /**
   * Starts the command given. {@code send N} then puts N RoCE packets on a0, and as many others.
   */
  private static final String ON_VETH =
      """
      set -e
      ip link add a0 type veth peer b0
      ip address add 192.0.2.1/24 dev a0
      ip link set a0 up && ip link set b0 up
      ip neighbour add 192.0.2.2 lladdr 02:00:00:00:00:02 dev a0
      send() {
        for ((i = 0; i < $1; i++)); do
          printf '\\4\\0\\377\\377\\0\\0\\0\\21\\0\\0\\0\\1dataICRC' >/dev/udp/192.0.2.2/4791
          printf other >/dev/udp/192.0.2.2/4792
        done
      }
      # A job in the background ignores SIGINT, and so may the tests themselves.
      env --default-signal=INT "$@" 2>log &
      until grep -qs 'capturing from' log; do kill -0 $!; sleep 0.1; done
      """;

  @TempDir Path folder;

  @Test
  void ctrlCLeavesAWholeFileOfRoceAlone() throws Exception {
    onVeth("send 20; kill -INT $!", "-d", "b0");

    assertThat(Tshark.fields(folder.resolve("sniffer.pcap"), "frame", "infiniband.bth.destqp"))
        .hasSize(20)
        .containsOnly(List.of("0x000011"));
    assertThat(folder.resolve("log"))
        .content()
        .contains(
            "the interface b0, through libpcap", "Captured:       20 packets,     1240 bytes");
  }

  @Test
  void whatIsNotCapturedIsCountedAsDropped() throws Exception {
    onVeth("kill -STOP $!; send 500; kill -CONT $!; sleep 1; kill $!", "-d", "b0", "-b", 0, "-s");

    int captured = Frames.of(folder.resolve("sniffer.pcap")).size();
    assertThat(captured).isBetween(1, 499);
    assertThat(folder.resolve("log"))
        .content()
        .contains("Dropped:  %8d packets".formatted(500 - captured))
        .doesNotContain("\r");
  }

  @ParameterizedTest
  @CsvSource({"tx, 5", "rx, 0"})
  void aDirectionKeepsOnlyFramesThatGoThatWay(String direction, int packets) throws Exception {
    onVeth("send 5; kill $!", "-d", "a0", "-I", direction);

    assertThat(Frames.digests(folder.resolve("sniffer.pcap"))).hasSize(packets);
  }

  @Test
  void aMissingPrivilegeIsNamed() throws Exception {
    Ran ran = Ran.onHost(folder, "unshare", "--user", Checkout.COMMAND, "capture", "-d", "lo");

    assertThat(ran.err()).hasLineCount(1).contains("CAP_NET_RAW");
    assertThat(ran.status()).isOne();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aPipeBecomesARecordingOfHeaders() throws Exception {
    Ran.onHost(
            folder,
            "bash",
            "-c",
            "cat \"$1\" | \"$0\" capture --from - --record .",
            Checkout.COMMAND,
            Frames.HEALTHY)
        .successfully();

    String[] fields = {"time", "opcode", "psn", "length"};
    assertThat(Recorded.lines(Frames.listed(folder), fields))
        .isEqualTo(Recorded.lines(Frames.listed(Frames.HEALTHY), fields));
    assertThat(Frames.listed(folder))
        .allMatch(packet -> packet.get("captured_length").asInt() < 100);
    assertThat(folder.resolve("sniffer.pcap")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({"--silent, false", "--payload, true"})
  void aRecordingHasPrivateDataOnlyOnRequest(String flag, boolean kept) throws Exception {
    List<Frame> frames = Frames.of(Frames.HEALTHY.resolveSibling("rping.pcap"));
    byte[] secret = "secret".getBytes(US_ASCII);
    List<Frame> handshake = frames.subList(0, 3);
    for (Frame frame : handshake) {
      // At the very end of the datagram, before the ICRC.
      ByteBuffer.wrap(frame.bytes()).put(frame.bytes().length - 4 - secret.length, secret);
    }
    Path out = folder.resolve("recordings");
    Path exported = folder.resolve("exported");

    Ran.verbscope(
            "capture",
            "--from",
            Frames.write(folder.resolve("in"), handshake),
            "--record",
            out,
            flag)
        .successfully();
    Ran.verbscope("export", out, "--format=pcap", "-o", exported).successfully();

    assertThat(Frames.of(exported))
        .extracting(frame -> new String(frame.bytes(), US_ASCII).contains("secret"))
        .containsExactly(kept, kept, kept);
    assertThat(Tshark.fields(exported, "infiniband.cm.req", "infiniband.cm.req.ip_cm.dip4"))
        .isEqualTo(
            Tshark.fields(
                folder.resolve("in"), "infiniband.cm.req", "infiniband.cm.req.ip_cm.dip4"))
        .hasSize(1);
  }

  @Test
  void newOverwrittenAndRotatedFilesAreTheirOwnersAlone() throws Exception {
    String script =
        """
        set -e
        umask 0
        touch earlier rotated rotated.1
        "$0" capture --from "$1" -w earlier
        "$0" capture --from "$1" -w rotated --max-size 4m --files 32
        stat -c %a earlier rotated*
        """;

    Ran ran = Ran.onHost(folder, "bash", "-c", script, Checkout.COMMAND, many()).successfully();

    assertThat(ran.out().lines()).hasSizeGreaterThan(4).containsOnly("600");
  }

  @Test
  void aNamedPipeKeepsItsModeAndIsNotRotated() throws Exception {
    Path pipe = folder.resolve("out");
    Ran.onHost(folder, "mkfifo", "-m", "644", pipe).successfully();

    // With a reader, opening the pipe does not wait, and one packet fits in it.
    try (RandomAccessFile reader = new RandomAccessFile(pipe.toFile(), "rw")) {
      copy(Frames.HEALTHY, "-c", 1).successfully();
      assertThat(copy(Frames.HEALTHY, "-c", 1, "--max-size=512k").err()).contains("cannot rotate");
    }

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(pipe)))
        .isEqualTo("rw-r--r--");
  }

  @Test
  void aClosedPipeEndsTheCaptureAsASuccess() throws Exception {
    String script = "set -o pipefail; \"$0\" capture --from \"$1\" -w - | head -c 4 | od -An -tx1";

    Ran ran = Ran.onHost(folder, "bash", "-c", script, Checkout.COMMAND, many()).successfully();

    assertThat(ran.out()).isEqualTo(" d4 c3 b2 a1\n");
    assertThat(ran.err()).doesNotContain("Exception");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--silent", "-M=1m", "--writer-thread=100"})
  void eachWayOfWritingGivesTheSameFile(String flag) throws Exception {
    copy(Frames.HEALTHY, flag).successfully();

    assertThat(Frames.digests(folder.resolve("out"))).isEqualTo(Frames.digests(Frames.HEALTHY));
  }

  @Test
  void memoryModeStopsWhenItIsFull() throws Exception {
    assertThat(copy(Frames.HEALTHY, "-M", "4k").successfully().err()).contains("is full");

    assertThat(Frames.of(folder.resolve("out"))).isNotEmpty();
    assertThat(Files.size(folder.resolve("out"))).isBetween(2048L, 4096L);
  }

  @Test
  void rotationKeepsTheNewestFramesWithinTheCap() throws Exception {
    Path input = many();

    copy(input, "--max-size", "384k", "--files", 3).successfully();

    List<String> kept = new ArrayList<>();
    for (String name : List.of("out.2", "out.1", "out")) {
      assertThat(Files.size(folder.resolve(name))).isLessThanOrEqualTo(128 * 1024);
      kept.addAll(Frames.digests(folder.resolve(name)));
    }
    assertThat(folder.resolve("out.3")).doesNotExist();
    assertThat(Frames.digests(input))
        .hasSizeGreaterThan(kept.size())
        .endsWith(kept.toArray(String[]::new));
  }

  @Test
  void filtersSnapLengthAndCountApplyTogether() throws Exception {
    copy(
            Frames.HEALTHY,
            "--address=192.0.2.9,192.0.2.1",
            "--qp",
            Frames.listed(Frames.HEALTHY).getFirst().get("dest_qp"),
            "--snap-length=56",
            "-c",
            2)
        .successfully();

    assertThat(Frames.of(folder.resolve("out")))
        .extracting(frame -> frame.bytes().length)
        .containsExactly(56, 56);
    assertThat(copy(Frames.HEALTHY, "--address=192.0.2.9").err()).contains("Captured:        0");
    assertThat(copy(Frames.HEALTHY, "--qp=0xabcde").err()).contains("Captured:        0");
  }

  @Test
  void eachFlagThatCannotApplySaysWhy() {
    Ran ran =
        copy(Frames.HEALTHY, "-q", 5, "-T", "-m", "mt4099", "-j", "-I", "rx", "-b", 3)
            .successfully();

    assertThat(ran.err().lines().filter(line -> line.contains("ignoring -"))).hasSize(6);
    assertThat(ran.err()).contains("-q: only firmware");
  }

  @Test
  void aSourceThatIsNoCaptureCostsNoFile() throws IOException {
    Path earlier = Files.writeString(folder.resolve("out"), "earlier");

    assertThat(copy(Checkout.ROOT.resolve("LICENSE")).status()).isEqualTo(2);
    assertThat(copy(earlier).err()).contains("is the source");
    assertThat(earlier).hasContent("earlier");
  }

  @Test
  void theSourceIsNotOverwrittenThroughStdinOrByRotation() throws Exception {
    Path source = Files.copy(Frames.HEALTHY, folder.resolve("out.1"));
    String script =
        "\"$0\" capture --from - -w out.1 <out.1; \"$0\" export - --qp 1,17,18 --format pcap -o"
            + " out.1 <out.1";

    assertThat(Ran.onHost(folder, "bash", "-c", script, Checkout.COMMAND).err())
        .contains("is the source", "is an input");
    assertThat(copy(source, "--max-size=512k").err()).contains("out.1: is the source");
    assertThat(source).hasSameBinaryContentAs(Frames.HEALTHY);
  }

  @Test
  void aRefusedFormatKeepsTheEarlierFile() throws IOException {
    Path earlier = Files.writeString(folder.resolve("out"), "earlier");
    Path input =
        Frames.write(
            folder.resolve("in"), List.of(new Frame(0, LinkType.INFINIBAND, new byte[26], 26, "")));

    assertThat(copy(input, "--erf=0").err()).contains("only with ERF headers");
    assertThat(earlier).hasContent("earlier");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--silent", "-M=1m", "-p=1k"})
  void aFullDiskIsNamed(String flag) {
    Ran ran = copy(Frames.HEALTHY, flag, "-w", "/dev/full");

    assertThat(ran.err()).endsWith("No space left on device\n");
    assertThat(ran.status()).isEqualTo(2);
  }

  @Test
  void whatACutStreamOrARecordingLacksIsSaid() throws IOException {
    Path cut =
        Files.write(folder.resolve("cut"), Arrays.copyOf(Files.readAllBytes(Frames.HEALTHY), 5000));

    assertThat(copy(cut, "--record", folder, "--snap-length=30").successfully().err())
        .contains("cut: is cut short", "leaves out 9 of the frames");
  }

  private Path many() throws IOException {
    List<Frame> frames = Frames.of(Frames.HEALTHY);
    return Frames.write(
        folder.resolve("many"),
        Collections.nCopies(60, frames).stream().flatMap(List::stream).toList());
  }

  private Ran copy(Path from, Object... flags) {
    return Ran.verbscope(
        Stream.concat(
                Stream.of("capture", "--from", from, "-w", folder.resolve("out")), Stream.of(flags))
            .toArray());
  }

  private void onVeth(String steps, Object... flags) throws Exception {
    Stream<Object> command =
        Stream.of(
            "unshare",
            "--map-root-user",
            "--net",
            "bash",
            "-c",
            ON_VETH + steps + "\nwait $!",
            "-",
            Checkout.COMMAND,
            "capture");
    Ran.onHost(folder, Stream.concat(command, Stream.of(flags)).toArray()).successfully();
  }
}
