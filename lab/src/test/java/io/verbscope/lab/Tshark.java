package io.verbscope.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Asks tshark about a capture. */
final class Tshark {
  private Tshark() {}

  /** For each packet that passes the filter, its fields; one that it lacks is empty. */
  static List<List<String>> fields(Path capture, String filter, String fields)
      throws IOException, InterruptedException {
    List<Object> command =
        new ArrayList<>(
            List.of(
                "tshark",
                "-r",
                capture,
                "--disable-protocol",
                "rpcordma",
                "-Y",
                filter,
                "-T",
                "fields"));
    for (String field : fields.split(" ", -1)) {
      command.addAll(List.of("-e", field));
    }
    return Ran.onHost(capture.getParent(), command.toArray())
        .successfully()
        .out()
        .lines()
        .map(line -> List.of(line.split("\t", -1)))
        .toList();
  }

  /** Checks that each request that reached the wire is there as the trace has it, and no other. */
  static void assertAgreesWithTrace(Path capture, Path recordings)
      throws IOException, InterruptedException {
    JsonNode trace = Ran.verbscope("trace", "--json", recordings).quietly().json();
    List<List<String>> expected = new ArrayList<>();
    for (JsonNode request : trace.get("requests")) {
      if (!request.get("operation").asText().equals("RECV") && request.get("status").asInt() != 5) {
        JsonNode ends =
            trace.get("connections").get(request.get("connection").asInt() - 1).get("queue_pairs");
        JsonNode peer = ends.get(ends.get(0).get("pid").equals(request.get("pid")) ? 1 : 0);
        String rkey =
            request.get("rkey").isNull()
                ? ""
                : String.format("0x%08x", request.get("rkey").asLong());
        expected.add(
            List.of(
                peer.get("address").asText().replace("::ffff:", ""),
                String.format("0x%06x", peer.get("qp_num").asInt()),
                request.get("psn").asText(),
                rkey));
      }
    }
    // The first packet of a SEND, a WRITE or a READ.
    String firstPackets = "infiniband.bth.opcode in {0, 4, 6, 10, 12}";
    List<List<String>> captured =
        fields(
            capture,
            firstPackets,
            "ip.dst infiniband.bth.destqp infiniband.bth.psn infiniband.reth.r_key");

    assertThat(expected).hasSizeGreaterThanOrEqualTo(4);
    assertThat(captured).isEqualTo(expected);
    assertThat(fields(capture, "_ws.malformed || !infiniband", "frame.number")).isEmpty();
  }
}
