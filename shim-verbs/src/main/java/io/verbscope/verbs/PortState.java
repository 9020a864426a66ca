package io.verbscope.verbs;

/** A port's logical state: {@code IBV_PORT_*}. */
public enum PortState implements NativeConstant {
  NOP(0),
  DOWN(1),
  INIT(2),
  ARMED(3),
  ACTIVE(4),
  ACTIVE_DEFER(5);

  private final int value;

  PortState(int value) {
    this.value = value;
  }

  @Override
  public int value() {
    return value;
  }
}
