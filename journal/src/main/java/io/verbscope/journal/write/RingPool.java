package io.verbscope.journal.write;

import io.verbscope.journal.format.Ring;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A recording's rings. A platform thread gets one of its own at its first data-path call, and the
 * ring is used again when the thread has ended. Virtual threads, threads beyond the limit, and
 * those that wait for such a ring, share.
 */
final class RingPool {
  private static final int MAX_OWNED_RINGS = 32;
  private static final int RINGS_MADE_FREELY = 4;

  private final Path folder;
  private final int ringBytes;
  private final int mostOwned;
  private final BooleanSupplier waitForRoom;
  private final Consumer<IOException> onFault;
  private final List<RingFile> all = new CopyOnWriteArrayList<>();
  private final Deque<RingFile> free = new ArrayDeque<>();
  private volatile @Nullable RingFile control;
  private @Nullable RingFile shared;
  private int owned;
  private boolean mayGrow = true;

  RingPool(
      Path folder,
      RecorderSettings settings,
      BooleanSupplier waitForRoom,
      Consumer<IOException> onFault) {
    this.folder = folder;
    ringBytes = settings.ringBytes();
    // Two are not owned: the control ring and the shared one.
    mostOwned =
        (int) Math.max(1, Math.min(MAX_OWNED_RINGS, settings.budget().rings() / ringBytes - 2));
    this.waitForRoom = waitForRoom;
    this.onFault = onFault;
  }

  // Made at first use: mapping a file loads the JDK's networking, which an application may yet want
  // to configure.
  RingFile control() {
    RingFile ring = control;
    return ring == null ? createControl() : ring;
  }

  /** What all rings together may come to. */
  long mostBytes() {
    return (mostOwned + 2L) * (Ring.HEADER_BYTES + ringBytes);
  }

  /** The control ring comes first. */
  List<RingFile> all() {
    return all;
  }

  /** A ring for this thread's data path. If it has no owner, writers must lock it. */
  synchronized RingFile lease(Thread thread) {
    RingFile lastResort = control();
    if (!isVirtual(thread)) {
      RingFile own = free.poll();
      if (own == null
          && owned < mostOwned
          && (owned < RINGS_MADE_FREELY || !isOneAboutToBeFree())) {
        own = grow();
        owned++;
      }
      if (own != null) {
        own.ring.owner(thread.getId());
        own.ring.mark(System.nanoTime());
        own.owner = thread;
        return own;
      }
    }
    if (shared == null) {
      shared = grow();
    }
    return shared == null ? lastResort : shared;
  }

  synchronized void giveBack(RingFile ring) {
    ring.owner = null;
    free.push(ring);
  }

  synchronized boolean stopIfEmpty() {
    mayGrow &= !all.isEmpty();
    return all.isEmpty();
  }

  synchronized void stopGrowing() {
    // The exit record needs it.
    createControl();
    mayGrow = false;
  }

  // Threads that come and go must not each cost a file.
  private boolean isOneAboutToBeFree() {
    for (RingFile ring : all) {
      Thread owner = ring.owner;
      if (owner != null && !owner.isAlive()) {
        return true;
      }
    }
    return false;
  }

  private synchronized RingFile createControl() {
    RingFile ring = control;
    if (ring == null) {
      ring = grow();
    }
    if (ring == null) {
      ring = RingFile.inMemory(Ring.CONTROL_RING_ID, waitForRoom);
      all.add(ring);
    }
    control = ring;
    return ring;
  }

  private @Nullable RingFile grow() {
    if (!mayGrow) {
      return null;
    }
    try {
      RingFile ring = RingFile.create(folder, all.size() + 1, ringBytes, waitForRoom);
      all.add(ring);
      return ring;
    } catch (IOException e) {
      mayGrow = false;
      onFault.accept(e);
      return null;
    }
  }

  // Thread.isVirtual is not in Java 17.
  static boolean isVirtual(Thread thread) {
    String name = thread.getClass().getName();
    return name.startsWith("java.lang.") && name.endsWith("VirtualThread");
  }
}
