package io.verbscope.analyzer.trace;

import static java.util.Objects.requireNonNull;

import io.verbscope.analyzer.clocks.Clocks;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Joins sends to receives while the inputs are read. Which queue pairs are peers is known only at
 * the end, so it goes by their addresses, and then drops what turns out to be no connection.
 */
final class Channels {
  /** Of the requests that wait for their other half. Hosts' clocks may be far apart. */
  private static final int MOST_WAITING = 50_000;

  /** The other end may never turn up. */
  private static final int MOST_WAITING_ALONE = 256;

  private final Map<Peers.Ends, Channel> latest = new HashMap<>();
  private final Map<QueuePair, Channel> outgoing = new LinkedHashMap<>();
  private final Map<QueuePair, Channel> incoming = new HashMap<>();
  private int waiting;

  void finished(Request request) {
    if (request.message() == null || !request.succeeded() || !request.isCertain()) {
      return;
    }
    boolean isSend = request.isSend();
    Channel channel = channelOf(request.queuePair(), isSend);
    if (channel == null) {
      return;
    }
    long message = requireNonNull(request.message());
    Deque<Request> others = isSend ? channel.receives : channel.sends;
    while (!others.isEmpty() && numberOf(others.element()) < message) {
      others.remove();
      waiting--;
    }
    if (others.isEmpty()) {
      hold(request, channel);
    } else if (numberOf(others.element()) == message) {
      Request other = others.remove();
      waiting--;
      if (Objects.equals(request.length(), other.length())) {
        channel.join(isSend ? request : other, isSend ? other : request);
      }
    }
  }

  /** Once peers are known. */
  void settle(Clocks clocks) {
    outgoing.forEach(
        (sender, channel) -> {
          channel.sends.clear();
          channel.receives.clear();
          if (channel.receiver != null && channel.receiver.equals(sender.peer())) {
            sender.channel(channel);
            channel.addOrdersTo(clocks);
          }
        });
  }

  private void hold(Request request, Channel channel) {
    Deque<Request> own = request.isSend() ? channel.sends : channel.receives;
    boolean alone = channel.sender == null || channel.receiver == null;
    if (alone
        ? own.size() < MOST_WAITING_ALONE && waiting < MOST_WAITING / 2
        : waiting < MOST_WAITING) {
      own.add(request);
      waiting++;
    }
  }

  private @Nullable Channel channelOf(QueuePair end, boolean isSender) {
    Channel channel = (isSender ? outgoing : incoming).get(end);
    Peers.Ends ends = channel == null ? Peers.Ends.of(end) : null;
    if (ends == null) {
      return channel;
    }
    Peers.Ends way = isSender ? ends : ends.reversed();
    channel = latest.get(way);
    if (channel == null || (isSender ? channel.sender : channel.receiver) != null) {
      channel = new Channel();
      latest.put(way, channel);
    }
    if (isSender) {
      channel.sender = end;
    } else {
      channel.receiver = end;
    }
    (isSender ? outgoing : incoming).put(end, channel);
    return channel;
  }

  private static long numberOf(Request waiting) {
    return Objects.requireNonNullElse(waiting.message(), 0L);
  }
}
