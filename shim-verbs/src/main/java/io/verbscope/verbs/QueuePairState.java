package io.verbscope.verbs;

/** A queue pair's state: {@code IBV_QPS_*}. */
public enum QueuePairState implements NativeConstant {
  RESET(0),
  INIT(1),
  RTR(2),
  RTS(3),
  SQD(4),
  SQE(5),
  ERR(6);

  private final int value;

  QueuePairState(int value) {
    this.value = value;
  }

  @Override
  public int value() {
    return value;
  }
}
