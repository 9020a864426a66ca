package io.verbscope.analyzer.packets;

import static java.util.Objects.requireNonNull;

import io.verbscope.analyzer.input.InputException;
import io.verbscope.analyzer.input.Inputs;
import io.verbscope.analyzer.input.Sighting;
import io.verbscope.analyzer.trace.QueuePair;
import io.verbscope.analyzer.trace.Request;
import io.verbscope.analyzer.trace.Trace;
import io.verbscope.events.catalog.QueueEvents.ModifyQp;
import io.verbscope.events.catalog.WorkEvents.PostSend;
import io.verbscope.wire.Header;
import io.verbscope.wire.Opcodes;
import io.verbscope.wire.Packet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every request that the recordings posted for sending, and which of them a packet belongs to. */
public final class Sends {

  /** Where packets go. A datagram's sender is known only by its number. */
  private record Target(String address, long queuePair, boolean response) {}

  private final List<Request> requests = new ArrayList<>();
  private final Trace trace;
  private final Map<Target, NavigableMap<Long, List<Request>>> byFirstPsn = new HashMap<>();

  public Sends(Inputs recordings) throws InputException, IOException {
    trace =
        Trace.of(
            recordings,
            request -> {
              Sighting post = request.post();
              if (post != null && post.event().is(PostSend.TYPE)) {
                requests.add(request);
              }
            });
    Map<QueuePair, List<Target>> targets = new HashMap<>();
    for (Request request : requests) {
      Long psn = request.psn();
      for (Target target :
          psn == null
              ? List.<Target>of()
              : targets.computeIfAbsent(request.queuePair(), Sends::targetsOf)) {
        byFirstPsn
            .computeIfAbsent(target, _ -> new TreeMap<>())
            .computeIfAbsent(requireNonNull(psn), _ -> new ArrayList<>(1))
            .add(request);
      }
    }
  }

  public Trace trace() {
    return trace;
  }

  List<Request> requests() {
    return requests;
  }

  /**
   * The request that the packet is part of, or answers. Of several, the one posted nearest in time.
   */
  public @Nullable Request ownerOf(Seen seen) {
    Packet packet = seen.packet();
    NavigableMap<Long, List<Request>> known =
        packet.isRdma() ? byFirstPsn.get(targetOf(packet)) : null;
    if (known == null) {
      return null;
    }
    // The last one may have wrapped around.
    return Stream.of(known.floorEntry((long) packet.psn()), known.lastEntry())
        .filter(Objects::nonNull)
        .flatMap(entry -> entry.getValue().stream())
        .filter(
            request ->
                request.hasPsn(packet.psn())
                    && distance(request, seen) <= Trace.MAX_CLOCK_SKEW_NANOS
                    && fits(request, packet))
        .min(Comparator.comparingLong(request -> distance(request, seen)))
        .orElse(null);
  }

  private static boolean fits(Request request, Packet packet) {
    return !packet.has(Header.DETH)
        || Objects.equals(
            requireNonNull(request.post()).event().find(PostSend.DEST_QP), (long) packet.destQp());
  }

  private static long distance(Request request, Seen seen) {
    return Math.abs(requireNonNull(request.post()).steadyNanos() - seen.steadyNanos());
  }

  private static Target targetOf(Packet packet) {
    return packet.has(Header.DETH)
        ? new Target("", packet.get(Header.DETH, "source_qp"), false)
        : new Target(
            Seen.textOf(packet.destination()),
            packet.destQp(),
            Opcodes.isResponse(packet.opcode()));
  }

  private static List<Target> targetsOf(QueuePair sender) {
    if (sender.transport().equals("UD")) {
      return List.of(new Target("", sender.number(), false));
    }
    String own = sender.address();
    String peer = sender.peerAddress();
    Long peerNumber = sender.attribute(ModifyQp.DEST_QP);
    if (own == null || peer == null || peerNumber == null) {
      return List.of();
    }
    return List.of(
        new Target(Seen.plain(peer), peerNumber, false),
        new Target(Seen.plain(own), sender.number(), true));
  }
}
