package io.verbscope.verbs.internal;

import io.verbscope.verbs.internal.Member.U32;
import io.verbscope.verbs.internal.Member.U64;

/** {@code struct ibv_qp}. */
public final class IbvQp {
  public static final Struct STRUCT = new Struct("ibv_qp", 120 + Pthread.MUTEX_BYTES);
  public static final U64 CONTEXT = new U64("context", 0);
  public static final U32 QP_NUM = new U32("qp_num", 52);

  private IbvQp() {}
}
