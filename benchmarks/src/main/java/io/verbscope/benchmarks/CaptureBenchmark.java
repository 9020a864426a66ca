package io.verbscope.benchmarks;

import io.verbscope.wire.file.CaptureReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Packets that are sent on a veth pair and missing from the file: ours and tcpdump's, with their
 * defaults.
 */
record CaptureBenchmark(Workspace workspace) {
  private static final int[] PACKETS_A_SECOND = {100_000, 300_000, 600_000};
  private static final int SECONDS = 2;
  private static final int RUNS = 3;
  private static final String FILE = "captured.pcap";

  void run(Table table) throws IOException, InterruptedException {
    for (int rate : PACKETS_A_SECOND) {
      double theirs =
          Runs.median(
              RUNS,
              () -> dropped(rate, List.of("tcpdump"), "-i", "b0", "-w", FILE, "udp dst port 4791"));
      table.figure("tcpdump's drops at %,d packets a second".formatted(rate), theirs, "packets");
      double ours =
          Runs.median(
              RUNS,
              () -> dropped(rate, workspace.verbscope(""), "capture", "-d", "b0", "-w", FILE));
      table.atMost("  ours", ours, "packets", theirs);
    }
  }

  private double dropped(int rate, List<String> capturer, String... arguments)
      throws IOException, InterruptedException {
    Path scratch = workspace.newScratch();
    double sent =
        Finished.run(
                scratch,
                0,
                workspace.inCheckout("benchmarks/on-veth"),
                workspace.program("roce-sender"),
                rate,
                SECONDS,
                capturer,
                List.of(arguments))
            .figure("sent");
    if (sent < 0.98 * rate * SECONDS) {
      System.err.printf("==> The sender reached only %,.0f packets a second%n", sent / SECONDS);
    }
    return sent - framesIn(scratch.resolve(FILE));
  }

  private static long framesIn(Path capture) throws IOException {
    try (InputStream in = Files.newInputStream(capture)) {
      CaptureReader reader = new CaptureReader(in);
      long frames = 0;
      while (reader.next() != null) {
        frames++;
      }
      return frames;
    }
  }
}
