package io.verbscope.verbs.internal;

import io.verbscope.verbs.internal.Member.U64;

/** {@code struct ibv_context}. */
public final class IbvContext {
  public static final Struct STRUCT = new Struct("ibv_context", 288 + Pthread.MUTEX_BYTES);
  public static final U64 DEVICE = new U64("device", 0);
  public static final U64 POLL_CQ = new U64("ops.poll_cq", 96);
  public static final U64 POST_SEND = new U64("ops.post_send", 208);
  public static final U64 POST_RECV = new U64("ops.post_recv", 216);
  public static final U64 ABI_COMPAT = new U64("abi_compat", 280 + Pthread.MUTEX_BYTES);

  private IbvContext() {}
}
