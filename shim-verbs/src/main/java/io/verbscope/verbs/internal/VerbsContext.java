package io.verbscope.verbs.internal;

/**
 * The {@code struct verbs_context} that lies before an extended {@code ibv_context}. It grows at
 * the front, so its members are known by their distance back from the context.
 */
public final class VerbsContext {
  public static final long ABI_IS_EXTENDED = -1;
  public static final int SZ_DISTANCE = 8;
  public static final int QUERY_PORT_DISTANCE = 320;

  private VerbsContext() {}

  /** The provider's {@code query_port}, or 0 if it has none. */
  static long queryPort(long context) {
    if (IbvContext.ABI_COMPAT.get(context) != ABI_IS_EXTENDED) {
      return 0;
    }
    long size = Memory.pointerAt(context - SZ_DISTANCE);
    boolean reaches = size >= QUERY_PORT_DISTANCE + IbvContext.STRUCT.size();
    return reaches ? Memory.pointerAt(context - QUERY_PORT_DISTANCE) : 0;
  }
}
