package io.verbscope.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code packets} and {@code export}, on capture files and on the shipped recording. */
@ResourceLock(Lanes.HOST)
class PacketCommandsTest {
  private static final Path RECORDING = Checkout.ROOT.resolve("samples/recordings/format-1");

  @TempDir Path folder;

  @Test
  void aPacketThatTwoHostsSawIsOnceInPcapAndTwiceInPcapng() throws Exception {
    Path later = folder.resolve("later.pcap");
    Ran.onHost(folder, "editcap", "-t", "0.00001", Frames.HEALTHY, later).successfully();
    int count = Frames.of(later).size();

    assertThat(Frames.digests(export("pcap", later, Frames.HEALTHY)))
        .isEqualTo(Frames.digests(Frames.HEALTHY));
    Path both = export("pcapng", later, Frames.HEALTHY);
    assertThat(Tshark.fields(both, "frame.interface_id == 0", "frame.number")).hasSize(count);
    assertThat(Tshark.fields(both, "frame.interface_id == 1", "frame.number")).hasSize(count);
    assertThat(Tshark.fields(both, "frame.time_delta < 0", "frame.number")).isEmpty();
  }

  @Test
  void aPacketThatWasSentAgainIsKept() throws Exception {
    Path retries = Frames.HEALTHY.resolveSibling("rnr-exceeded.pcap");

    assertThat(Frames.digests(export("pcap", retries, Files.copy(retries, folder.resolve("peer")))))
        .isEqualTo(Frames.digests(retries));
  }

  @Test
  void eachCommentNamesTheRequestItsThreadAndItsConnection() throws Exception {
    assertThat(Tshark.fields(export("pcapng", RECORDING), "frame", "frame.comment"))
        .extracting(List::getFirst)
        .hasSize(14)
        .allMatch(comment -> comment.matches(".*wr_id \\d+ of Region.*; thread main; connection 1"))
        .anyMatch(comment -> comment.startsWith("answers RDMA_READ wr_id 4 of RegionClient"));
  }

  @Test
  void printedTimesSelectTheirOwnPackets() throws Exception {
    List<JsonNode> all = Frames.listed(Frames.HEALTHY);
    String since = "--since=" + all.get(2).get("time").asText();
    String until = "--until=" + all.get(5).get("time").asText();

    assertThat(Frames.listed(Frames.HEALTHY, since, until)).isEqualTo(all.subList(2, 6));
    assertThat(Frames.digests(export("pcap", Frames.HEALTHY, since, until)))
        .isEqualTo(Frames.digests(Frames.HEALTHY).subList(2, 6));
  }

  @Test
  void withNothingToWriteThereIsNoFile() throws IOException {
    Path file = folder.resolve("none");

    assertThat(
            Ran.verbscope(
                    "export", Checkout.find(RECORDING, "RegionClient"), "--format=pcap", "-o", file)
                .err())
        .contains("--reconstruct");
    assertThat(Ran.verbscope("export", RECORDING, "--qp=99", "--format=pcap", "-o", file).err())
        .contains("none of the 14 packets passes");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aCutGzipOnStdinGivesWhatCameBeforeAndAWarning() throws Exception {
    Ran ran =
        Ran.onHost(
                folder,
                "bash",
                "-c",
                "head -c -10 \"$1\" | gzip | \"$0\" packets -",
                Checkout.COMMAND,
                Frames.HEALTHY)
            .successfully();

    assertThat(ran.out()).hasLineCount(Frames.of(Frames.HEALTHY).size() - 1);
    assertThat(ran.err()).hasLineCount(1).contains("warning");
  }

  @Test
  void reconstructedPacketsAreKnownAsSuchAndAreNoEvidence() throws Exception {
    Path built = export("pcap", RECORDING, "--reconstruct");
    Path recording = folder.resolve("recording");
    Ran.verbscope("capture", "--from", built, "--record", recording).successfully();

    assertThat(Ran.verbscope("packets", built).out().lines())
        .hasSize(14)
        .allMatch(line -> line.contains("RECONSTRUCTED"));
    assertThat(new Recorded(recording).all("Packet")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"pcap", "pcapng"})
  void packetsWithoutTheirPayloadsReadCleanlyInWiresharkUnlessFillerIsDeclined(String format)
      throws Exception {
    Path recording = folder.resolve("recording");
    Ran.verbscope("capture", "--from", Frames.HEALTHY, "--record", recording).successfully();

    // Wireshark takes the empty SEND in it for a broken RPC, in the original too.
    String original = summariesOf(Frames.HEALTHY);
    // Filler would pass for the value that an atomic read.
    String expected =
        original.replaceAll(
            "Atomic Acknowledge QP=\\w+ ", "$0[Packet size limited during capture]");
    Path filled = export(format, recording);
    assertThat(summariesOf(filled)).isEqualTo(expected);
    assertThat(complaintsOf(filled)).isEmpty();
    assertThat(summariesOf(export(format, recording, "--no-filler")))
        .contains("Invalid Packet Length");

    Path built = export(format, RECORDING, "--reconstruct");
    assertThat(summariesOf(built)).contains("RC Send").doesNotContain("Malformed", "limited");
    assertThat(complaintsOf(built)).isEmpty();
    assertThat(Tshark.fields(built, "frame contains \"NOT KEPT\"", "frame.number")).hasSize(9);
    assertThat(Ran.verbscope("packets", built).out()).doesNotContain("wrong ICRC");
  }

  // A packet's comment is expert information too.
  private static List<List<String>> complaintsOf(Path file) throws Exception {
    return Tshark.fields(file, "_ws.expert.severity > \"Comment\"", "frame.number");
  }

  private String summariesOf(Path file) throws Exception {
    return Ran.onHost(folder, "tshark", "-r", file, "-T", "fields", "-e", "_ws.col.Info")
        .successfully()
        .out();
  }

  private Path export(String format, Object... arguments) {
    Path file = folder.resolve("out." + format);
    Ran.verbscope(
            Stream.concat(Stream.of("export", "--format", format, "-o", file), Stream.of(arguments))
                .toArray())
        .successfully();
    return file;
  }
}
