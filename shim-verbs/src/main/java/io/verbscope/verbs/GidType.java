package io.verbscope.verbs;

/** The protocol that a GID belongs to: {@code IBV_GID_TYPE_*}. */
public enum GidType implements NativeConstant {
  IB(0),
  ROCE_V1(1),
  ROCE_V2(2);

  private final int value;

  GidType(int value) {
    this.value = value;
  }

  @Override
  public int value() {
    return value;
  }
}
