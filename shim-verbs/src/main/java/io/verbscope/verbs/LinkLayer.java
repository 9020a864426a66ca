package io.verbscope.verbs;

/** What a port is plugged into: {@code IBV_LINK_LAYER_*}. */
public enum LinkLayer implements NativeConstant {
  UNSPECIFIED(0),
  INFINIBAND(1),
  ETHERNET(2);

  private final int value;

  LinkLayer(int value) {
    this.value = value;
  }

  @Override
  public int value() {
    return value;
  }
}
