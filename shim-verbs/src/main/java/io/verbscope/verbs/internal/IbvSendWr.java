package io.verbscope.verbs.internal;

import io.verbscope.verbs.internal.Member.U32;
import io.verbscope.verbs.internal.Member.U64;

/** {@code struct ibv_send_wr}. */
public final class IbvSendWr {
  public static final Struct STRUCT = new Struct("ibv_send_wr", 128);
  public static final U64 WR_ID = new U64("wr_id", 0);
  public static final U64 NEXT = new U64("next", 8);
  public static final U64 SG_LIST = new U64("sg_list", 16);
  public static final U32 NUM_SGE = new U32("num_sge", 24);
  public static final U32 OPCODE = new U32("opcode", 28);
  public static final U32 SEND_FLAGS = new U32("send_flags", 32);
  public static final U64 REMOTE_ADDR = new U64("wr.rdma.remote_addr", 40);
  public static final U32 RKEY = new U32("wr.rdma.rkey", 48);
  public static final U64 ATOMIC_REMOTE_ADDR = new U64("wr.atomic.remote_addr", 40);
  public static final U32 ATOMIC_RKEY = new U32("wr.atomic.rkey", 64);

  private IbvSendWr() {}
}
