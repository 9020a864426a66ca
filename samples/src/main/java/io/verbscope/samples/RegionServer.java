package io.verbscope.samples;

import io.verbscope.verbs.Access;
import io.verbscope.verbs.CompletionStatus;
import io.verbscope.verbs.Device;
import io.verbscope.verbs.MemoryRegion;
import io.verbscope.verbs.ProtectionDomain;
import io.verbscope.verbs.ReceiveRequest;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Lends a region of memory to a {@link RegionClient}, and makes a {@link Mistake} about it. */
public final class RegionServer {
  private static final int TABLE_BYTES = 4096;
  private static final int INBOX_BYTES = 64;

  private RegionServer() {}

  public static void main(String[] args)
      throws IOException, InterruptedException, TimeoutException {
    if (args.length < 4) {
      System.err.println("Usage: RegionServer DEVICE GID_INDEX HOST:PORT MISTAKE...");
      System.err.println("Serves one connection for each of " + List.of(Mistake.values()));
      System.exit(2);
    }
    List<Mistake> mistakes = Stream.of(args).skip(3).map(Mistake::named).toList();
    try (Device device = Device.open(args[0]);
        ServerSocket listener = new ServerSocket()) {
      listener.bind(SideChannel.addressOf(args[2]));
      listener.setSoTimeout(SideChannel.PATIENCE_MILLIS);
      try (SideChannel client = new SideChannel(listener.accept())) {
        client.out().writeInt(mistakes.size());
        for (Mistake mistake : mistakes) {
          try (Connection connection = new Connection(device, Integer.parseInt(args[1]), client);
              ProtectionDomain other = device.allocateProtectionDomain()) {
            serve(
                connection,
                mistake == Mistake.OTHER_DOMAIN ? other : connection.domain(),
                client,
                mistake);
          }
        }
      }
    }
  }

  private static void serve(
      Connection connection, ProtectionDomain tableDomain, SideChannel client, Mistake mistake)
      throws IOException, InterruptedException, TimeoutException {
    Access[] access =
        mistake == Mistake.NOT_READABLE
            ? new Access[] {Access.LOCAL_WRITE, Access.REMOTE_WRITE}
            : new Access[] {Access.LOCAL_WRITE, Access.REMOTE_WRITE, Access.REMOTE_READ};
    try (Arena arena = Arena.ofConfined();
        MemoryRegion inbox =
            connection.domain().register(arena.allocate(INBOX_BYTES), Access.LOCAL_WRITE);
        MemoryRegion table = tableDomain.register(arena.allocate(TABLE_BYTES), access)) {
      connection.queuePair().post(new ReceiveRequest().id(100).buffer(inbox, 0, INBOX_BYTES));
      client.out().writeLong(table.address());
      client.out().writeInt(mistake == Mistake.WRONG_KEY ? ~table.remoteKey() : table.remoteKey());
      client.out().writeInt(mistake == Mistake.WRONG_LENGTH ? 2 * TABLE_BYTES : TABLE_BYTES);

      CompletionStatus status = connection.awaitCompletion().status(0);
      System.out.println("server: receive " + status + ", \"" + inbox.memory().getString(0) + "\"");
      client.meet();
      if (mistake == Mistake.DEREGISTER) {
        evictTable(table);
      }
      client.meet();
      client.meet();
    }
  }

  // The bug that the demo is about: nobody asks whether a client still has the key.
  private static void evictTable(MemoryRegion table) {
    table.close();
    System.out.println("server: evicted the table");
  }
}
