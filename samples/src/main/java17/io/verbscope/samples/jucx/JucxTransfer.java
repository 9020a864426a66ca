package io.verbscope.samples.jucx;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ref.Reference;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeoutException;
import org.openucx.jucx.UcxException;
import org.openucx.jucx.ucp.UcpContext;
import org.openucx.jucx.ucp.UcpEndpoint;
import org.openucx.jucx.ucp.UcpMemory;
import org.openucx.jucx.ucp.UcpRemoteKey;

/** A server lends memory, and a client writes it and reads it back. Exits with 1 if either dies. */
public final class JucxTransfer {
  private static final long HELLO_TAG = 1;
  private static final long GOODBYE_TAG = 2;
  private static final int MESSAGE_BYTES = 64;

  private JucxTransfer() {}

  public static void main(String[] args) throws Exception {
    boolean server = args.length == 3 && args[0].equals("server");
    boolean client = args.length >= 3 && args.length <= 5 && args[0].equals("client");
    if (!server && !client) {
      System.err.println("Usage: JucxTransfer server ADDRESS PORT");
      System.err.println("       JucxTransfer client ADDRESS PORT [ROUNDS [BYTES]]");
      System.exit(2);
    }
    InetSocketAddress address =
        new InetSocketAddress(InetAddress.getAllByName(args[1])[0], Integer.parseInt(args[2]));
    int rounds = args.length > 3 ? Integer.parseInt(args[3]) : 10;
    int bytes = args.length > 4 ? Integer.parseInt(args[4]) : 4096;

    try (SideChannel channel = server ? SideChannel.accept(address) : SideChannel.connect(address);
        // An end that only lends memory sends nothing, so only a keepalive tells it of a dead peer.
        UcpContext context = Link.newContext("1s");
        Link link = new Link(context, channel)) {
      if (server) {
        lend(link, channel);
      } else {
        borrow(link, channel, rounds, bytes);
      }
      System.out.println(args[0] + ": closed");
    } catch (UcxException | IOException | TimeoutException e) {
      System.out.println(args[0] + ": failed: " + e.getMessage());
      System.exit(1);
    }
  }

  private static void lend(Link link, SideChannel client) throws Exception {
    UcpMemory region = link.register(ByteBuffer.allocateDirect((int) client.readNumber()));
    client.writeNumber(region.getAddress());
    client.writeBytes(region.getRemoteKeyBuffer());

    System.out.println("server: received \"" + receive(link, HELLO_TAG) + "\"");
    System.out.println("server: received \"" + receive(link, GOODBYE_TAG) + "\"");
    link.disconnect();
  }

  private static void borrow(Link link, SideChannel server, int rounds, int bytes)
      throws Exception {
    UcpEndpoint endpoint = link.endpoint();
    server.writeNumber(bytes);
    long address = server.readNumber();
    ByteBuffer written = ByteBuffer.allocateDirect(bytes);
    ByteBuffer read = ByteBuffer.allocateDirect(bytes);

    try (UcpRemoteKey key = endpoint.unpackRemoteKey(server.readBytes())) {
      send(link, HELLO_TAG, "hello");
      for (int round = 1; round <= rounds; round++) {
        written.put(0, (byte) round).put(bytes - 1, (byte) round);
        link.await(endpoint.putNonBlocking(written, address, key, link.callback()));
        // A put completes when its buffer is free, which may be before it has arrived.
        link.await(endpoint.flushNonBlocking(link.callback()));
        link.await(endpoint.getNonBlocking(address, key, read, link.callback()));
        if (!read.equals(written)) {
          throw new IOException("Round " + round + " read other bytes than it wrote");
        }
        if (round == 1) {
          System.out.println("client: transferring");
        }
      }
    }
    System.out.println("client: wrote and read " + bytes + " bytes " + rounds + " times");
    send(link, GOODBYE_TAG, "goodbye");
    link.await(endpoint.flushNonBlocking(link.callback()));
    link.disconnect();
  }

  private static void send(Link link, long tag, String text) throws Exception {
    ByteBuffer message = ByteBuffer.allocateDirect(MESSAGE_BYTES).put(text.getBytes(UTF_8)).flip();
    try {
      link.await(link.endpoint().sendTaggedNonBlocking(message, tag, link.callback()));
    } finally {
      // UCX knows only the address, so the buffer must not be collected until now.
      Reference.reachabilityFence(message);
    }
  }

  private static String receive(Link link, long tag) throws Exception {
    ByteBuffer message = ByteBuffer.allocateDirect(MESSAGE_BYTES);
    return UTF_8.decode(message.limit(link.receive(message, tag))).toString();
  }
}
