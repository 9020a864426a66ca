package io.verbscope.verbs.internal;

import io.verbscope.verbs.NativeConstant;

/** The operation of a send request: {@code IBV_WR_*}. */
public enum SendOpcode implements NativeConstant {
  RDMA_WRITE(0),
  RDMA_WRITE_WITH_IMM(1),
  SEND(2),
  RDMA_READ(4),
  ATOMIC_CMP_AND_SWP(5),
  ATOMIC_FETCH_AND_ADD(6);

  private final int value;

  SendOpcode(int value) {
    this.value = value;
  }

  @Override
  public int value() {
    return value;
  }
}
