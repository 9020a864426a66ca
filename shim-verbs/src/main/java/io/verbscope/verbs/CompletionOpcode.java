package io.verbscope.verbs;

/** The operation that completed: {@code IBV_WC_*}. */
public enum CompletionOpcode implements NativeConstant {
  SEND(0),
  RDMA_WRITE(1),
  RDMA_READ(2),
  COMP_SWAP(3),
  FETCH_ADD(4),
  BIND_MW(5),
  LOCAL_INV(6),
  RECV(128),
  RECV_RDMA_WITH_IMM(129);

  private final int value;

  CompletionOpcode(int value) {
    this.value = value;
  }

  @Override
  public int value() {
    return value;
  }
}
