package io.verbscope.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * The whole process of {@code diagnose} on a capture, against tshark printing three fields of it.
 */
record PacketsBenchmark(Workspace workspace) {
  private static final int PACKETS = 1_000_000;
  private static final String FILE = "job.pcap";
  private static final int RUNS = 5;
  private static final double LEAST_TIMES_TSHARK = 30;

  void run(Table table) throws IOException, InterruptedException {
    Path capture =
        workspace
            .input("capture", folder -> BuiltCapture.write(folder.resolve(FILE), PACKETS))
            .resolve(FILE);
    double ours = Runs.median(RUNS, () -> diagnose(capture));
    table.figure(
        "diagnose, a million packets in " + Files.size(capture) / 1_000_000 + " MB", ours, "s");
    double theirs = tshark(capture);
    table.figure("tshark, printing three fields", theirs, "s");
    table.atLeast("  tshark / diagnose", theirs / ours, "times", LEAST_TIMES_TSHARK);
  }

  private double diagnose(Path capture) throws IOException, InterruptedException {
    return Finished.run(workspace.newScratch(), 1, workspace.verbscope(""), "diagnose", capture)
        .having("remote-access")
        .seconds();
  }

  // Guessing that payloads are RPC would only slow it down.
  private double tshark(Path capture) throws IOException, InterruptedException {
    Finished run =
        Finished.run(
            workspace.newScratch(),
            0,
            "tshark",
            "-n",
            "--disable-protocol=rpcordma",
            "-r",
            capture,
            "-Tfields",
            "-einfiniband.bth.opcode",
            "-einfiniband.bth.destqp",
            "-einfiniband.bth.psn");
    try (Stream<String> lines = Files.lines(run.out())) {
      if (lines.filter(line -> !line.isBlank()).count() < PACKETS) {
        throw new IOException("tshark did not decode every packet");
      }
    }
    return run.seconds();
  }
}
