package io.verbscope.verbs.internal;

import io.verbscope.verbs.internal.Member.U32;
import io.verbscope.verbs.internal.Member.U64;

/** {@code struct ibv_wc}. */
public final class IbvWc {
  public static final Struct STRUCT = new Struct("ibv_wc", 48);
  public static final U64 WR_ID = new U64("wr_id", 0);
  public static final U32 STATUS = new U32("status", 8);
  public static final U32 OPCODE = new U32("opcode", 12);
  public static final U32 VENDOR_ERR = new U32("vendor_err", 16);
  public static final U32 BYTE_LEN = new U32("byte_len", 20);
  public static final U32 QP_NUM = new U32("qp_num", 28);
  public static final U32 WC_FLAGS = new U32("wc_flags", 36);

  private IbvWc() {}
}
