package io.verbscope.verbs.internal;

import io.verbscope.verbs.internal.Member.Bytes;
import io.verbscope.verbs.internal.Member.U16;
import io.verbscope.verbs.internal.Member.U32;
import io.verbscope.verbs.internal.Member.U8;

/** {@code struct ibv_qp_attr}. */
public final class IbvQpAttr {
  public static final Struct STRUCT = new Struct("ibv_qp_attr", 144);
  public static final U32 QP_STATE = new U32("qp_state", 0);
  public static final U32 PATH_MTU = new U32("path_mtu", 8);
  public static final U32 RQ_PSN = new U32("rq_psn", 20);
  public static final U32 SQ_PSN = new U32("sq_psn", 24);
  public static final U32 DEST_QP_NUM = new U32("dest_qp_num", 28);
  public static final U32 QP_ACCESS_FLAGS = new U32("qp_access_flags", 32);
  public static final Bytes DGID = new Bytes("ah_attr.grh.dgid", 56, 16);
  public static final U8 SGID_INDEX = new U8("ah_attr.grh.sgid_index", 76);
  public static final U8 HOP_LIMIT = new U8("ah_attr.grh.hop_limit", 77);
  public static final U8 TRAFFIC_CLASS = new U8("ah_attr.grh.traffic_class", 78);
  public static final U16 DLID = new U16("ah_attr.dlid", 80);
  public static final U8 SL = new U8("ah_attr.sl", 82);
  public static final U8 IS_GLOBAL = new U8("ah_attr.is_global", 85);
  public static final U8 AH_PORT_NUM = new U8("ah_attr.port_num", 86);
  public static final U16 PKEY_INDEX = new U16("pkey_index", 120);
  public static final U8 MAX_RD_ATOMIC = new U8("max_rd_atomic", 126);
  public static final U8 MAX_DEST_RD_ATOMIC = new U8("max_dest_rd_atomic", 127);
  public static final U8 MIN_RNR_TIMER = new U8("min_rnr_timer", 128);
  public static final U8 PORT_NUM = new U8("port_num", 129);
  public static final U8 TIMEOUT = new U8("timeout", 130);
  public static final U8 RETRY_CNT = new U8("retry_cnt", 131);
  public static final U8 RNR_RETRY = new U8("rnr_retry", 132);

  private IbvQpAttr() {}
}
