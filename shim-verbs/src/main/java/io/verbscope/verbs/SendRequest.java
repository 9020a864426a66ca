package io.verbscope.verbs;

import io.verbscope.verbs.internal.IbvSendWr;
import io.verbscope.verbs.internal.SendFlag;
import io.verbscope.verbs.internal.SendOpcode;

/** A SEND, WRITE or READ: {@code struct ibv_send_wr}. It starts as a signaled SEND. */
public final class SendRequest extends WorkRequest<SendRequest> {
  private int flags;

  /** A request with room for one buffer. */
  public SendRequest() {
    this(1);
  }

  public SendRequest(int maxBuffers) {
    super(IbvSendWr.STRUCT, maxBuffers);
    send();
    signaled(true);
  }

  /** Sends the buffers to the peer's next receive. */
  public SendRequest send() {
    return operation(SendOpcode.SEND, 0, 0);
  }

  /** Writes the buffers to the peer's memory. */
  public SendRequest write(long remoteAddress, int remoteKey) {
    return operation(SendOpcode.RDMA_WRITE, remoteAddress, remoteKey);
  }

  /** Reads the peer's memory into the buffers. */
  public SendRequest read(long remoteAddress, int remoteKey) {
    return operation(SendOpcode.RDMA_READ, remoteAddress, remoteKey);
  }

  /**
   * Whether success gives a completion. An unsignaled request holds its slot until a later one
   * completes.
   */
  public SendRequest signaled(boolean signaled) {
    return flag(SendFlag.SIGNALED, signaled);
  }

  /** Whether it waits for the READs before it. */
  public SendRequest fenced(boolean fenced) {
    return flag(SendFlag.FENCE, fenced);
  }

  @Override
  SendRequest self() {
    return this;
  }

  private SendRequest operation(SendOpcode opcode, long remoteAddress, int remoteKey) {
    set(IbvSendWr.OPCODE, opcode.value());
    set(IbvSendWr.REMOTE_ADDR, remoteAddress);
    set(IbvSendWr.RKEY, remoteKey);
    return this;
  }

  private SendRequest flag(SendFlag flag, boolean on) {
    flags = on ? flags | flag.value() : flags & ~flag.value();
    set(IbvSendWr.SEND_FLAGS, flags);
    return this;
  }
}
