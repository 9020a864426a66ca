package io.verbscope.verbs;

import static java.util.Objects.requireNonNull;

import io.verbscope.verbs.internal.IbvQpInitAttr;
import java.util.Locale;

/** What to create a queue pair with: {@code struct ibv_qp_init_attr}. */
public final class QueuePairConfig {
  private final QueuePairType type;
  private final CompletionQueue sendQueue;
  private final CompletionQueue receiveQueue;
  private int maxSends = 16;
  private int maxReceives = 16;
  private int maxSendBuffers = 1;
  private int maxReceiveBuffers = 1;
  private boolean signalAll;

  /** Starts with room for 16 sends and 16 receives, of one buffer each. */
  public QueuePairConfig(
      QueuePairType type, CompletionQueue sendQueue, CompletionQueue receiveQueue) {
    this.type = requireNonNull(type);
    this.sendQueue = requireNonNull(sendQueue);
    this.receiveQueue = requireNonNull(receiveQueue);
  }

  public QueuePairConfig sends(int maxRequests, int maxBuffers) {
    maxSends = count("maxRequests", maxRequests);
    maxSendBuffers = count("maxBuffers", maxBuffers);
    return this;
  }

  public QueuePairConfig receives(int maxRequests, int maxBuffers) {
    maxReceives = count("maxRequests", maxRequests);
    maxReceiveBuffers = count("maxBuffers", maxBuffers);
    return this;
  }

  /** Gives every send a completion, whatever the request says. */
  public QueuePairConfig signalAll(boolean all) {
    signalAll = all;
    return this;
  }

  CompletionQueue sendQueue() {
    return sendQueue;
  }

  CompletionQueue receiveQueue() {
    return receiveQueue;
  }

  void writeTo(long attributes, long sendCq, long receiveCq) {
    IbvQpInitAttr.QP_TYPE.set(attributes, type.value());
    IbvQpInitAttr.SEND_CQ.set(attributes, sendCq);
    IbvQpInitAttr.RECV_CQ.set(attributes, receiveCq);
    IbvQpInitAttr.MAX_SEND_WR.set(attributes, maxSends);
    IbvQpInitAttr.MAX_RECV_WR.set(attributes, maxReceives);
    IbvQpInitAttr.MAX_SEND_SGE.set(attributes, maxSendBuffers);
    IbvQpInitAttr.MAX_RECV_SGE.set(attributes, maxReceiveBuffers);
    IbvQpInitAttr.SQ_SIG_ALL.set(attributes, signalAll ? 1 : 0);
  }

  private static int count(String name, int value) {
    return Constants.inRange(name, value, 0, Integer.MAX_VALUE);
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%s, %d sends of %d buffers, %d receives of %d buffers",
        type,
        maxSends,
        maxSendBuffers,
        maxReceives,
        maxReceiveBuffers);
  }
}
