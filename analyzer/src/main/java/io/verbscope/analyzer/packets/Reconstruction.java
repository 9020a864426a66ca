package io.verbscope.analyzer.packets;

import static java.util.Objects.requireNonNull;

import io.verbscope.analyzer.input.InputException;
import io.verbscope.analyzer.input.Inputs;
import io.verbscope.analyzer.input.Sighting;
import io.verbscope.analyzer.input.Stamp;
import io.verbscope.analyzer.trace.Request;
import io.verbscope.analyzer.trace.Status;
import io.verbscope.events.catalog.WorkEvents.PostSend;
import io.verbscope.wire.Packet;
import io.verbscope.wire.Route;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * The packets that the recordings' requests imply, each at the time of its post or its completion.
 */
public final class Reconstruction {
  /** Takes each packet, with the request that it is of. */
  public interface Visitor {
    void visit(Seen seen, Request request) throws InputException, IOException;
  }

  private record Burst(Stamp time, long placeInChain, Message message, boolean isAnswer) {}

  private final List<Burst> bursts = new ArrayList<>();
  private boolean infiniband;
  private long count;

  public Reconstruction(Inputs recordings, Sends sends, Consumer<String> warnings)
      throws InputException, IOException {
    Routes routes = new Routes(recordings);
    long unknown = 0;
    for (Request request : sends.requests()) {
      if (Message.isKnown(request) && wasSent(request)) {
        Route route = request.psn() == null ? null : routes.of(request);
        if (route == null || !Message.fitsItsPackets(request)) {
          unknown++;
        } else {
          add(new Message(request, route));
          infiniband |= route.protocol() == Packet.Protocol.INFINIBAND;
        }
      }
    }
    if (unknown > 0) {
      warnings.accept(
          "left out "
              + unknown
              + " of the requests: the recordings do not settle their sequence numbers or"
              + " addresses");
    }
    bursts.sort(
        Comparator.comparingLong((Burst burst) -> burst.time.steadyNanos())
            .thenComparingLong(Burst::placeInChain));
  }

  public boolean hasInfiniband() {
    return infiniband;
  }

  /** In time order. */
  public void read(Visitor visitor) throws InputException, IOException {
    for (Burst burst : bursts) {
      Request request = burst.message().request();
      String process = request.queuePair().process().source().label();
      Message.Sink sink =
          packet ->
              visitor.visit(
                  new Seen(
                      process,
                      ++count,
                      requireNonNull(
                          Packet.in(packet.at(burst.time.epochNanos(), "(reconstructed)"))),
                      burst.time.steadyNanos(),
                      null),
                  request);
      if (burst.isAnswer()) {
        burst.message().sendAnswer(sink);
      } else {
        burst.message().sendRequest(sink);
      }
    }
  }

  private void add(Message message) {
    Sighting post = requireNonNull(message.request().post());
    Sighting completion = message.request().completion();
    long place = post.event().get(PostSend.REQUEST.chainIndex());
    bursts.add(new Burst(post.start(), place, message, false));
    bursts.add(
        new Burst(
            completion == null ? post.end().plus(1) : completion.start(), place, message, true));
  }

  // One that failed on its own side, or was flushed, may never have left.
  private static boolean wasSent(Request request) {
    Long status = request.status();
    boolean reachedTheWire =
        status == null
            || status == 0
            || Status.isRefusalByPeer(status)
            || status == Status.RETRIES_EXCEEDED
            || status == Status.RNR_RETRIES_EXCEEDED;
    return request.outcome() != Request.Outcome.REFUSED && reachedTheWire;
  }
}
