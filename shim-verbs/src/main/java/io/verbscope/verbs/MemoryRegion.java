package io.verbscope.verbs;

import io.verbscope.verbs.internal.Ibv;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Registered memory: {@code struct ibv_mr}. */
public final class MemoryRegion implements AutoCloseable {
  private final Handle handle;
  private final MemorySegment memory;
  private final int localKey;
  private final int remoteKey;

  MemoryRegion(Handle handle, MemorySegment memory, int localKey, int remoteKey) {
    this.handle = handle;
    this.memory = memory;
    this.localKey = localKey;
    this.remoteKey = remoteKey;
    Pinned.MEMORY.put(this, memory);
  }

  /** Keeps an automatic arena from freeing memory that is still registered. */
  private static final class Pinned {
    static final Map<MemoryRegion, MemorySegment> MEMORY = new ConcurrentHashMap<>();
  }

  public MemorySegment memory() {
    return memory;
  }

  /** The address that a peer reads or writes to reach the region's first byte. */
  public long address() {
    return memory.address();
  }

  public int localKey() {
    return localKey;
  }

  public int remoteKey() {
    return remoteKey;
  }

  void checkOpen() {
    handle.checkOpen();
  }

  /** Deregisters the region. A peer that still uses its key gets a remote access error. */
  @Override
  public void close() {
    handle.close(mr -> Failures.check("ibv_dereg_mr", Ibv.ibv_dereg_mr(mr), ""));
    Pinned.MEMORY.remove(this);
  }
}
