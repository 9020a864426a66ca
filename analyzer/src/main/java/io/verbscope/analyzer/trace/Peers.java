package io.verbscope.analyzer.trace;

import static java.util.Objects.requireNonNull;

import io.verbscope.analyzer.input.Sighting;
import io.verbscope.events.catalog.QueueEvents.ModifyQp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Joins the two ends of each connection, where exactly one candidate fits. */
final class Peers {
  /**
   * Ends whose lives are further apart than this, by their hosts' clocks, are of different runs.
   */
  private static final long MAX_CLOCK_SKEW_NANOS = TimeUnit.MINUTES.toNanos(10);

  private record Ends(String address, long number, String peerAddress, long peerNumber) {
    static @Nullable Ends of(QueuePair queuePair) {
      String address = queuePair.address();
      String peerAddress = queuePair.peerAddress();
      Long peerNumber = queuePair.attribute(ModifyQp.DEST_QP);
      if (address == null || peerAddress == null || peerNumber == null) {
        return null;
      }
      return new Ends(address, queuePair.number(), peerAddress, peerNumber);
    }

    Ends reversed() {
      return new Ends(peerAddress, peerNumber, address, number);
    }
  }

  private final Map<Ends, List<QueuePair>> byEnds = new HashMap<>();

  private Peers() {}

  static void join(List<QueuePair> queuePairs) {
    Peers peers = new Peers();
    for (QueuePair queuePair : queuePairs) {
      Ends ends = Ends.of(queuePair);
      if (ends != null) {
        peers.byEnds.computeIfAbsent(ends, _ -> new ArrayList<>()).add(queuePair);
      }
    }
    for (QueuePair queuePair : queuePairs) {
      QueuePair peer = peers.onlyFitFor(queuePair);
      if (peer != null && queuePair.equals(peers.onlyFitFor(peer))) {
        queuePair.peer(peer);
      }
    }
  }

  private @Nullable QueuePair onlyFitFor(QueuePair one) {
    Ends ends = Ends.of(one);
    List<QueuePair> candidates =
        ends == null ? List.of() : byEnds.getOrDefault(ends.reversed(), List.of());
    List<QueuePair> fitting =
        candidates.stream().filter(other -> fits(one, other) && fits(other, one)).toList();
    return fitting.size() == 1 ? fitting.getFirst() : null;
  }

  // Queue pair numbers are reused, and each boot of a host hands out the same ones.
  private static boolean fits(QueuePair sender, QueuePair receiver) {
    Long sent = sender.attribute(ModifyQp.SQ_PSN);
    Long expected = receiver.attribute(ModifyQp.RQ_PSN);
    if (sent != null && expected != null && ((sent ^ expected) & SendSequence.PSN_MASK) != 0) {
      return false;
    }
    Sighting end = sender.end() != null ? sender.end() : requireNonNull(sender.process().last());
    long skew =
        end.source().sharesClockWith(receiver.beginning().source()) ? 0 : MAX_CLOCK_SKEW_NANOS;
    return receiver.beginning().epochNanos() <= end.epochNanos() + skew;
  }
}
