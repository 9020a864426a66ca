package io.verbscope.verbs;

import io.verbscope.verbs.internal.Ibv;
import io.verbscope.verbs.internal.IbvQpAttr;
import io.verbscope.verbs.internal.IbvQpInitAttr;
import java.lang.ref.Reference;

/** One end of a connection: {@code struct ibv_qp}. */
public final class QueuePair implements AutoCloseable {
  private final Handle handle;
  private final int number;
  private final int maxSends;
  private final int maxReceives;

  QueuePair(Handle handle, int number, long grantedAttributes) {
    this.handle = handle;
    this.number = number;
    maxSends = IbvQpInitAttr.MAX_SEND_WR.get(grantedAttributes);
    maxReceives = IbvQpInitAttr.MAX_RECV_WR.get(grantedAttributes);
  }

  public int number() {
    return number;
  }

  /** The size of the send queue, which may be more than was asked for. */
  public int maxSends() {
    return maxSends;
  }

  /** The size of the receive queue, which may be more than was asked for. */
  public int maxReceives() {
    return maxReceives;
  }

  public void modify(Transition transition) {
    int result =
        handle.call(
            (qp, scratch) -> {
              long attributes = IbvQpAttr.STRUCT.allocate(scratch);
              return Ibv.ibv_modify_qp(qp, attributes, transition.writeTo(attributes));
            });
    Failures.check("ibv_modify_qp", result, transition.toString());
  }

  /**
   * Posts a request and those chained to it.
   *
   * @throws PostException if one is refused
   */
  public void post(SendRequest first) {
    long qp = handle.acquire();
    try {
      check("ibv_post_send", Ibv.ibv_post_send(qp, first.address(), first.refusalSlot()), first);
    } finally {
      handle.release();
      Reference.reachabilityFence(first);
    }
  }

  /**
   * Posts a receive and those chained to it.
   *
   * @throws PostException if one is refused
   */
  public void post(ReceiveRequest first) {
    long qp = handle.acquire();
    try {
      check("ibv_post_recv", Ibv.ibv_post_recv(qp, first.address(), first.refusalSlot()), first);
    } finally {
      handle.release();
      Reference.reachabilityFence(first);
    }
  }

  @Override
  public void close() {
    handle.close(qp -> Failures.check("ibv_destroy_qp", Ibv.ibv_destroy_qp(qp), ""));
  }

  private static void check(String call, int result, WorkRequest<?> first) {
    if (result != 0) {
      throw new PostException(call, Math.abs(result), first.acceptedCount());
    }
  }
}
