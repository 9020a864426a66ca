package io.verbscope.cli.damage;

import static io.verbscope.verbs.acm.internal.AcmLayout.ENDPOINT_ADDRS;
import static io.verbscope.verbs.acm.internal.AcmLayout.ENDPOINT_ADDR_CNT;
import static io.verbscope.verbs.acm.internal.AcmLayout.ENTRY_TYPE;
import static io.verbscope.verbs.acm.internal.AcmLayout.EP_INFO_PATH;
import static io.verbscope.verbs.acm.internal.AcmLayout.HEADER_LENGTH;
import static io.verbscope.verbs.acm.internal.AcmLayout.HEADER_OPCODE;
import static io.verbscope.verbs.acm.internal.AcmLayout.HEADER_SRC_OUT;
import static io.verbscope.verbs.acm.internal.AcmLayout.MAX_ADDRESS;
import static io.verbscope.verbs.acm.internal.AcmLayout.MSG_EP_LENGTH;
import static io.verbscope.verbs.acm.internal.AcmLayout.MSG_HDR_LENGTH;
import static io.verbscope.verbs.acm.internal.AcmLayout.OP_MASK;
import static io.verbscope.verbs.acm.internal.AcmLayout.OP_PERF_QUERY;
import static io.verbscope.verbs.acm.internal.AcmLayout.OP_RESOLVE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code resolve}, against a service whose replies have the right shape and any contents. */
class GarbledAcmTest {
  private static final int COUNTERS = 7;

  @TempDir Path folder;

  @Test
  void garbageIsShownOrRefusedInALine() {
    Set<Integer> statuses = new HashSet<>();
    Trials.run(
        "ACM replies",
        20,
        random -> {
          String question =
              Damage.oneOf(random, "-f l -d 7", "-f l -s 6 -d 7 -v", "-P row", "-P col", "-e 1");
          String flags = question + Damage.oneOf(random, "", " --json") + " --timeout 0.2 -S";
          Path socket = folder.resolve("acm");
          Files.deleteIfExists(socket);
          try (ServerSocketChannel listener =
              ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            listener.bind(UnixDomainSocketAddress.of(socket));
            Thread.ofPlatform().daemon().start(() -> serve(listener, random));
            statuses.add(Commands.run("resolve " + flags, socket).status());
          }
        });
    assertThat(statuses).isSubsetOf(0, 1).hasSize(Trials.repeatsOne() ? 1 : 2);
  }

  private static void serve(ServerSocketChannel listener, SplittableRandom random) {
    while (listener.isOpen()) {
      try (SocketChannel client = listener.accept()) {
        ByteBuffer request = ByteBuffer.allocate(1024);
        boolean isWhole = true;
        while (isWhole && client.read(request.clear()) > 0) {
          byte[] sound = replyTo(request, random);
          byte[] reply = random.nextBoolean() ? sound : Damage.to(sound, random);
          client.write(ByteBuffer.wrap(reply));
          isWhole = reply.length == sound.length;
        }
      } catch (IOException hungUp) {
        // The test judges by what the command said.
      }
    }
  }

  private static byte[] replyTo(ByteBuffer request, SplittableRandom random) {
    int operation = request.get(HEADER_OPCODE) & OP_MASK;
    int bodyBytes =
        switch (operation) {
          case OP_RESOLVE -> MSG_EP_LENGTH;
          case OP_PERF_QUERY -> COUNTERS * Long.BYTES;
          default -> ENDPOINT_ADDRS + MAX_ADDRESS;
        };
    byte[] bytes = new byte[MSG_HDR_LENGTH + bodyBytes];
    random.nextBytes(bytes);
    // Only a resolution is in the host's byte order.
    ByteOrder order = operation == OP_RESOLVE ? ByteOrder.nativeOrder() : ByteOrder.BIG_ENDIAN;
    ByteBuffer reply = ByteBuffer.wrap(bytes).order(order).put(0, request, 0, MSG_HDR_LENGTH);
    reply.putShort(HEADER_LENGTH, (short) bytes.length);
    switch (operation) {
      case OP_RESOLVE -> reply.putShort(MSG_HDR_LENGTH + ENTRY_TYPE, (short) EP_INFO_PATH);
      case OP_PERF_QUERY -> reply.put(HEADER_SRC_OUT, (byte) COUNTERS);
      default -> reply.putShort(MSG_HDR_LENGTH + ENDPOINT_ADDR_CNT, (short) 1);
    }
    return bytes;
  }
}
