package io.verbscope.events.catalog;

import io.verbscope.events.Names;

/** The names of the verbs and wire constants that events carry. */
public final class Vocabulary {
  public static final Names COMPLETION_STATUS =
      Names.listed(
          """
          0 success, 1 local length error, 2 local QP operation error,
          3 local EE context operation error, 4 local protection error, 5 work request flushed,
          6 memory management operation error, 7 bad response, 8 local access error,
          9 remote invalid request, 10 remote access error, 11 remote operation error,
          12 transport retries exceeded, 13 RNR retries exceeded, 14 local RDD violation,
          15 remote invalid RD request, 16 remote abort, 17 invalid EE context number,
          18 invalid EE context state, 19 fatal error, 20 response timeout, 21 general error,
          22 tag matching error, 23 tag matching rendezvous incomplete
          """);

  public static final Names COMPLETION_OPCODE =
      Names.listed(
          """
          0 SEND, 1 RDMA_WRITE, 2 RDMA_READ, 3 COMP_SWAP, 4 FETCH_ADD, 5 BIND_MW, 6 LOCAL_INV,
          7 TSO, 128 RECV, 129 RECV_RDMA_WITH_IMM
          """);

  public static final Names COMPLETION_FLAGS =
      Names.listed("0x1 GRH, 0x2 WITH_IMM, 0x4 IP_CSUM_OK, 0x8 WITH_INV");

  public static final Names SEND_OPCODE =
      Names.listed(
          """
          0 RDMA_WRITE, 1 RDMA_WRITE_WITH_IMM, 2 SEND, 3 SEND_WITH_IMM, 4 RDMA_READ,
          5 ATOMIC_CMP_AND_SWP, 6 ATOMIC_FETCH_AND_ADD, 7 LOCAL_INV, 8 BIND_MW, 9 SEND_WITH_INV,
          10 TSO
          """);

  public static final Names SEND_FLAGS =
      Names.listed("0x1 FENCE, 0x2 SIGNALED, 0x4 SOLICITED, 0x8 INLINE, 0x10 IP_CSUM");

  public static final Names ACCESS =
      Names.listed(
          """
          0x1 LOCAL_WRITE, 0x2 REMOTE_WRITE, 0x4 REMOTE_READ, 0x8 REMOTE_ATOMIC, 0x10 MW_BIND,
          0x20 ZERO_BASED, 0x40 ON_DEMAND, 0x80 HUGETLB, 0x100000 RELAXED_ORDERING
          """);

  public static final Names QP_TYPE =
      Names.listed("2 RC, 3 UC, 4 UD, 8 RAW_PACKET, 9 XRC_SEND, 10 XRC_RECV");

  public static final Names QP_STATE =
      Names.listed("0 RESET, 1 INIT, 2 RTR, 3 RTS, 4 SQD, 5 SQE, 6 ERR");

  public static final Names QP_ATTRIBUTES =
      Names.listed(
          """
          0x1 STATE, 0x2 CUR_STATE, 0x4 EN_SQD_ASYNC_NOTIFY, 0x8 ACCESS_FLAGS, 0x10 PKEY_INDEX,
          0x20 PORT, 0x40 QKEY, 0x80 AV, 0x100 PATH_MTU, 0x200 TIMEOUT, 0x400 RETRY_CNT,
          0x800 RNR_RETRY, 0x1000 RQ_PSN, 0x2000 MAX_QP_RD_ATOMIC, 0x4000 ALT_PATH,
          0x8000 MIN_RNR_TIMER, 0x10000 SQ_PSN, 0x20000 MAX_DEST_RD_ATOMIC,
          0x40000 PATH_MIG_STATE, 0x80000 CAP, 0x100000 DEST_QPN
          """);

  public static final Names PORT_STATE =
      Names.listed("0 NOP, 1 DOWN, 2 INIT, 3 ARMED, 4 ACTIVE, 5 ACTIVE_DEFER");

  public static final Names LINK_LAYER = Names.listed("0 UNSPECIFIED, 1 INFINIBAND, 2 ETHERNET");

  public static final Names GID_TYPE = Names.listed("0 IB, 1 ROCE_V1, 2 ROCE_V2");

  public static final Names PACKET_OPCODE =
      Names.listed(
          """
          0 RC_SEND_FIRST, 1 RC_SEND_MIDDLE, 2 RC_SEND_LAST, 3 RC_SEND_LAST_WITH_IMM,
          4 RC_SEND_ONLY, 5 RC_SEND_ONLY_WITH_IMM, 6 RC_WRITE_FIRST, 7 RC_WRITE_MIDDLE,
          8 RC_WRITE_LAST, 9 RC_WRITE_LAST_WITH_IMM, 10 RC_WRITE_ONLY, 11 RC_WRITE_ONLY_WITH_IMM,
          12 RC_READ_REQUEST, 13 RC_READ_RESPONSE_FIRST, 14 RC_READ_RESPONSE_MIDDLE,
          15 RC_READ_RESPONSE_LAST, 16 RC_READ_RESPONSE_ONLY, 17 RC_ACKNOWLEDGE,
          18 RC_ATOMIC_ACKNOWLEDGE, 19 RC_COMPARE_SWAP, 20 RC_FETCH_ADD, 22 RC_SEND_LAST_WITH_INV,
          23 RC_SEND_ONLY_WITH_INV, 100 UD_SEND_ONLY, 101 UD_SEND_ONLY_WITH_IMM, 129 CNP
          """);

  private Vocabulary() {}
}
