package io.verbscope.verbs;

import io.verbscope.verbs.internal.Constants;
import io.verbscope.verbs.internal.Failures;
import io.verbscope.verbs.internal.Handle;
import io.verbscope.verbs.raw.Ibv;
import io.verbscope.verbs.raw.IbvMr;
import io.verbscope.verbs.raw.IbvMwBindInfo;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Registered memory: {@code struct ibv_mr}. */
public final class MemoryRegion extends VerbsObject {
  /** Keeps the collector from freeing memory that is still registered. */
  private static final Set<MemoryRegion> OPEN = ConcurrentHashMap.newKeySet();

  private final ProtectionDomain domain;
  private final MemorySegment memory;
  private final Runnable releaseMemory;
  private final int localKey;
  private final int remoteKey;

  MemoryRegion(
      ProtectionDomain domain, Handle handle, MemorySegment memory, Runnable releaseMemory) {
    super(handle);
    this.releaseMemory = releaseMemory;
    this.domain = domain;
    this.memory = memory;
    localKey = IbvMr.LKEY.get(handle.held());
    remoteKey = IbvMr.RKEY.get(handle.held());
    OPEN.add(this);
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

  ProtectionDomain domain() {
    return domain;
  }

  /** Fills an {@code ibv_mw_bind_info}. */
  void describePart(long bindInfo, long offset, long length, Access[] access) {
    IbvMwBindInfo.MR.set(bindInfo, handle.held());
    IbvMwBindInfo.ADDR.set(bindInfo, address() + offset);
    IbvMwBindInfo.LENGTH.set(bindInfo, length);
    IbvMwBindInfo.MW_ACCESS_FLAGS.set(bindInfo, Constants.maskOf(access));
  }

  /** Deregisters the region. A peer that still uses its key gets a remote access error. */
  @Override
  public void close() {
    handle.close(mr -> Failures.check("ibv_dereg_mr", Ibv.ibv_dereg_mr(mr), ""));
    // Own memory that is in use elsewhere refuses to be freed, and the next close tries again.
    synchronized (handle) {
      if (OPEN.contains(this)) {
        releaseMemory.run();
        OPEN.remove(this);
      }
    }
  }
}
