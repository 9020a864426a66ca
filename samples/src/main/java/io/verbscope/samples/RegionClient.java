package io.verbscope.samples;

import static java.util.Objects.requireNonNull;

import io.verbscope.verbs.Access;
import io.verbscope.verbs.CompletionStatus;
import io.verbscope.verbs.Completions;
import io.verbscope.verbs.Device;
import io.verbscope.verbs.MemoryRegion;
import io.verbscope.verbs.SendRequest;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.concurrent.TimeoutException;

/** Greets a {@link RegionServer}, writes its region, reads it back, and later reads it again. */
public final class RegionClient {
  private static final String GREETING = "hello";
  private static final int GREETING_BYTES = 64;
  private static final int LATER_READS = 4;

  private final Connection connection;
  private final SideChannel server;
  private final long tableAddress;
  private final int tableKey;
  private final int tableBytes;
  private final SendRequest request = new SendRequest();
  private long nextId = 1;

  private RegionClient(Connection connection, SideChannel server) throws IOException {
    this.connection = connection;
    this.server = server;
    tableAddress = server.in().readLong();
    tableKey = server.in().readInt();
    tableBytes = server.in().readInt();
  }

  public static void main(String[] args)
      throws IOException, InterruptedException, TimeoutException {
    if (args.length != 3) {
      System.err.println("Usage: RegionClient DEVICE GID_INDEX HOST:PORT");
      System.exit(2);
    }
    try (Device device = Device.open(args[0]);
        SideChannel server = SideChannel.connect(args[2])) {
      int connections = server.in().readInt();
      for (int i = 0; i < connections; i++) {
        try (Connection connection = new Connection(device, Integer.parseInt(args[1]), server)) {
          new RegionClient(connection, server).run();
        }
      }
    }
  }

  private void run() throws IOException, InterruptedException, TimeoutException {
    try (Arena arena = Arena.ofConfined();
        MemoryRegion source = connection.domain().register(arena.allocate(tableBytes));
        MemoryRegion copy =
            connection.domain().register(arena.allocate(tableBytes), Access.LOCAL_WRITE)) {
      source.memory().setString(0, GREETING);
      perform("SEND", request.send().buffer(source, 0, GREETING_BYTES));
      source.memory().fill((byte) 'x');
      perform("WRITE", request.write(tableAddress, tableKey).buffer(source, 0, tableBytes));
      perform("READ", request.read(tableAddress, tableKey).buffer(copy, 0, tableBytes));
      boolean same = copy.memory().mismatch(source.memory()) < 0;
      System.out.println(
          "client: the copy " + (same ? "equals" : "differs from") + " what was written");

      server.meet();
      server.meet();
      readInParts(copy);
      server.meet();
    }
  }

  private void readInParts(MemoryRegion copy) throws InterruptedException, TimeoutException {
    int part = tableBytes / LATER_READS;
    SendRequest chain = null;
    for (int i = LATER_READS - 1; i >= 0; i--) {
      long offset = (long) i * part;
      SendRequest read = new SendRequest().id(nextId + i).read(tableAddress + offset, tableKey);
      chain = read.buffer(copy, offset, part).next(chain);
    }
    connection.queuePair().post(requireNonNull(chain));
    for (int i = 0; i < LATER_READS; i++) {
      report("READ");
    }
  }

  private void perform(String name, SendRequest prepared)
      throws InterruptedException, TimeoutException {
    connection.queuePair().post(prepared.id(nextId++));
    report(name);
  }

  private void report(String name) throws InterruptedException, TimeoutException {
    Completions done = connection.awaitCompletion();
    CompletionStatus status = done.status(0);
    System.out.println(
        "client: " + name + " " + done.id(0) + " status " + status.value() + " " + status);
  }
}
