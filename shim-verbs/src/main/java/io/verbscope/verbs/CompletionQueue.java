package io.verbscope.verbs;

import io.verbscope.verbs.internal.Ibv;
import java.lang.ref.Reference;

/** Where finished work requests are reported: {@code struct ibv_cq}. */
public final class CompletionQueue implements AutoCloseable {
  private final Device device;
  private final Handle handle;
  private final int capacity;

  CompletionQueue(Device device, Handle handle, int capacity) {
    this.device = device;
    this.handle = handle;
    this.capacity = capacity;
  }

  /** How many completions it holds, which may be more than were asked for. */
  public int capacity() {
    return capacity;
  }

  /**
   * Takes the completions that are ready, as many as fit, and returns their number. Never waits.
   */
  public int poll(Completions into) {
    into.count(0);
    long cq = handle.acquire();
    int count;
    try {
      count = Ibv.ibv_poll_cq(cq, into.capacity(), into.address());
    } finally {
      handle.release();
      Reference.reachabilityFence(into);
    }
    if (count < 0) {
      throw new VerbsException("ibv_poll_cq", Ibv.NO_ERRNO, "it returned " + count);
    }
    into.count(count);
    return count;
  }

  Device device() {
    return device;
  }

  Handle handle() {
    return handle;
  }

  /**
   * Destroys the queue.
   *
   * @throws IllegalStateException if a queue pair still uses it
   */
  @Override
  public void close() {
    handle.close(cq -> Failures.check("ibv_destroy_cq", Ibv.ibv_destroy_cq(cq), ""));
  }
}
