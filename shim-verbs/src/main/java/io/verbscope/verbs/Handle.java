package io.verbscope.verbs;

import java.lang.foreign.Arena;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;

/**
 * A native object's pointer, guarded so that no call can use it once it is destroyed, and so that
 * it is not destroyed before the objects made from it.
 */
final class Handle {
  private static final int CLOSING = Integer.MIN_VALUE;

  private final String kind;
  private final long pointer;
  private final List<Handle> parents;
  // The calls in progress, plus CLOSING.
  private final AtomicInteger calls = new AtomicInteger();
  private final AtomicInteger children = new AtomicInteger();

  /** The caller has acquired the parents. */
  Handle(String kind, long pointer, Handle... parents) {
    this.kind = kind;
    this.pointer = pointer;
    this.parents = List.of(parents);
    for (Handle parent : parents) {
      parent.children.incrementAndGet();
    }
  }

  /** Returns the pointer, which stays valid until {@link #release}. */
  long acquire() {
    if (calls.incrementAndGet() < 0) {
      calls.decrementAndGet();
      throw closed();
    }
    return pointer;
  }

  void release() {
    calls.decrementAndGet();
  }

  void checkOpen() {
    if (calls.get() < 0) {
      throw closed();
    }
  }

  /** Runs a control-path call with the pointer and some scratch memory. */
  <T> T call(Call<T> call) {
    long acquired = acquire();
    try (Arena scratch = Arena.ofConfined()) {
      return call.with(acquired, scratch);
    } finally {
      release();
    }
  }

  interface Call<T> {
    T with(long pointer, Arena scratch);
  }

  /** Destroys the object once the calls in progress have returned. A second close does nothing. */
  synchronized void close(LongConsumer destroy) {
    if (calls.get() < 0) {
      return;
    }
    // Checked first too, so that a close which is refused disturbs no other thread.
    checkNoChildren();
    calls.addAndGet(CLOSING);
    boolean destroyed = false;
    try {
      while (calls.get() != CLOSING) {
        Thread.onSpinWait();
      }
      checkNoChildren();
      destroy.accept(pointer);
      destroyed = true;
    } finally {
      if (!destroyed) {
        calls.addAndGet(-CLOSING);
      }
    }
    for (Handle parent : parents) {
      parent.children.decrementAndGet();
    }
  }

  private void checkNoChildren() {
    if (children.get() > 0) {
      throw new IllegalStateException(
          "The " + kind + " is still in use: first close what was made from it");
    }
  }

  private IllegalStateException closed() {
    return new IllegalStateException("The " + kind + " is closed");
  }
}
