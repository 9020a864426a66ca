package io.verbscope.verbs;

import io.verbscope.verbs.internal.Failures;
import io.verbscope.verbs.internal.Handle;
import io.verbscope.verbs.raw.Ibv;
import io.verbscope.verbs.raw.IbvMw;
import io.verbscope.verbs.raw.IbvMwBind;
import io.verbscope.verbs.raw.SendFlag;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A key to part of a region, which can be given out and taken back without registering anything:
 * {@code struct ibv_mw}. The region needs {@link Access#MW_BIND}. Type 1 is bound by {@link #bind},
 * type 2 by {@link SendRequest#bind}.
 */
public final class MemoryWindow extends VerbsObject {
  private final ProtectionDomain domain;
  private final WindowType type;
  private final AtomicInteger lastKey;
  private final MemorySegment binding = IbvMwBind.STRUCT.allocate(Arena.ofAuto(), 1);

  MemoryWindow(ProtectionDomain domain, Handle handle, WindowType type) {
    super(handle);
    this.domain = domain;
    this.type = type;
    lastKey = new AtomicInteger(IbvMw.RKEY.get(handle.held()));
  }

  public WindowType type() {
    return type;
  }

  /** A key for the next binding of a type 2 window. There are 256, which come round again. */
  public int nextKey() {
    return lastKey.updateAndGet(Ibv::ibv_inc_rkey);
  }

  /**
   * Posts a signaled request that binds a type 1 window, and returns the key, which is valid once
   * that completes. A length of 0 ends the binding.
   */
  public synchronized int bind(
      QueuePair queuePair,
      long id,
      MemoryRegion region,
      long offset,
      long length,
      Access... access) {
    checkBinding(WindowType.TYPE_1, region, offset, length);
    queuePair.device().checkOwns(device(), "memory window");
    if (queuePair.type() != QueuePairType.RC && queuePair.type() != QueuePairType.UC) {
      throw new IllegalArgumentException("A window is bound through an RC or UC queue pair");
    }
    IbvMwBind.WR_ID.set(binding.address(), id);
    IbvMwBind.SEND_FLAGS.set(binding.address(), SendFlag.SIGNALED.value());
    region.describePart(IbvMwBind.BIND_INFO.in(binding.address()), offset, length, access);
    holdWith(region);
    try {
      long qp = queuePair.handle.acquire();
      try {
        Failures.check("ibv_bind_mw", Ibv.ibv_bind_mw(qp, handle.held(), binding.address()), "");
      } finally {
        queuePair.handle.release();
      }
      return IbvMw.RKEY.get(handle.held());
    } finally {
      region.handle.release();
      handle.release();
      Reference.reachabilityFence(binding);
    }
  }

  Device device() {
    return domain.device();
  }

  void checkBinding(WindowType needed, MemoryRegion region, long offset, long length) {
    if (type != needed) {
      throw new IllegalArgumentException(
          "This way of binding is for windows of " + needed + ", not " + type);
    }
    if (!region.domain().equals(domain)) {
      throw new IllegalArgumentException(
          "The window and the region are in different protection domains");
    }
    region.handle.checkOpen();
    Objects.checkFromIndexSize(offset, length, region.memory().byteSize());
  }

  /** Acquires both, or neither. */
  void holdWith(MemoryRegion region) {
    handle.acquire();
    try {
      region.handle.acquire();
    } catch (IllegalStateException closed) {
      handle.release();
      throw closed;
    }
  }

  @Override
  public void close() {
    handle.close(mw -> Failures.check("ibv_dealloc_mw", Ibv.ibv_dealloc_mw(mw), ""));
  }
}
