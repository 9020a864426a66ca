package io.verbscope.verbs;

/** The most payload in one packet: {@code IBV_MTU_*}. */
public enum Mtu implements NativeConstant {
  MTU_256(1),
  MTU_512(2),
  MTU_1024(3),
  MTU_2048(4),
  MTU_4096(5);

  private final int value;

  Mtu(int value) {
    this.value = value;
  }

  @Override
  public int value() {
    return value;
  }

  public int bytes() {
    return 128 << value;
  }
}
