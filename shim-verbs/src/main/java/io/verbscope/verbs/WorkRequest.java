package io.verbscope.verbs;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbscope.verbs.internal.Constants;
import io.verbscope.verbs.raw.IbvRecvWr;
import io.verbscope.verbs.raw.IbvSge;
import io.verbscope.verbs.raw.Member;
import io.verbscope.verbs.raw.Memory;
import io.verbscope.verbs.raw.Struct;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What send and receive requests share. A request is a reusable native struct: change it and post
 * it again as soon as a post has returned, and nothing is allocated.
 *
 * @param <T> the kind of request
 */
public abstract sealed class WorkRequest<T extends WorkRequest<T>>
    permits SendRequest, ReceiveRequest {
  // Laid out as: the request, the bad_wr pointer, the scatter list.
  private final MemorySegment memory;
  private final int structBytes;
  private final int maxBuffers;
  private int buffers;
  private @Nullable WorkRequest<T> next;

  WorkRequest(Struct struct, int maxBuffers) {
    this.maxBuffers = Constants.inRange("maxBuffers", maxBuffers, 0, 1024);
    structBytes = struct.size();
    long bytes = structBytes + Memory.POINTER_BYTES + (long) maxBuffers * IbvSge.STRUCT.size();
    memory = Arena.ofAuto().allocate(bytes, Long.BYTES);
    // ibv_send_wr begins with the members of ibv_recv_wr.
    set(IbvRecvWr.SG_LIST, memory.address() + offsetOfBuffer(0));
  }

  /** Sets the number that the request's completion will carry. */
  public T id(long id) {
    set(IbvRecvWr.WR_ID, id);
    return self();
  }

  /** Makes this part of a region the request's only buffer. */
  public T buffer(MemoryRegion region, long offset, int length) {
    return clearBuffers().addBuffer(region, offset, length);
  }

  /** Adds a buffer to the scatter list. */
  public T addBuffer(MemoryRegion region, long offset, int length) {
    region.handle.checkOpen();
    Objects.checkFromIndexSize(offset, length, region.memory().byteSize());
    return addEntry(region.address() + offset, length, region.localKey());
  }

  final T addEntry(long address, int length, int localKey) {
    int index = buffers;
    if (index == maxBuffers) {
      throw new IllegalStateException(
          "The request was made with room for " + maxBuffers + " buffer(s)");
    }
    long entry = offsetOfBuffer(index);
    memory.set(JAVA_LONG, entry + IbvSge.ADDR.offset(), address);
    memory.set(JAVA_INT, entry + IbvSge.LENGTH.offset(), length);
    memory.set(JAVA_INT, entry + IbvSge.LKEY.offset(), localKey);
    buffers = index + 1;
    set(IbvRecvWr.NUM_SGE, index + 1);
    return self();
  }

  public T clearBuffers() {
    buffers = 0;
    set(IbvRecvWr.NUM_SGE, 0);
    return self();
  }

  /** Chains another request to this one, so that one post takes both. Null ends the chain. */
  public T next(@Nullable T following) {
    WorkRequest<T> link = following;
    for (WorkRequest<T> later = link; later != null; later = later.next) {
      if (later.equals(this)) {
        throw new IllegalArgumentException("The chain would lead back to this request");
      }
    }
    set(IbvRecvWr.NEXT, link == null ? 0 : link.address());
    next = link;
    return self();
  }

  abstract T self();

  final @Nullable T following() {
    return next == null ? null : next.self();
  }

  long address() {
    return memory.address();
  }

  /** Where the library may store the request that it refused, cleared. */
  long refusalSlot() {
    memory.set(JAVA_LONG, structBytes, 0);
    return memory.address() + structBytes;
  }

  /** Throws if the post of the chain that begins here failed. */
  final void check(String call, int result) {
    if (result != 0) {
      throw new PostException(call, Math.abs(result), acceptedCount());
    }
  }

  /** After a failed post, how many requests came before the refused one. */
  final int acceptedCount() {
    long refused = memory.get(JAVA_LONG, structBytes);
    int count = 0;
    for (WorkRequest<T> request = this; request != null; request = request.next) {
      if (request.address() == refused) {
        return count;
      }
      count++;
    }
    return 0;
  }

  // Through the segment and not its address, which keeps the memory alive meanwhile.
  final void set(Member.U64 member, long value) {
    memory.set(JAVA_LONG, member.offset(), value);
  }

  final void set(Member.U32 member, int value) {
    memory.set(JAVA_INT, member.offset(), value);
  }

  private long offsetOfBuffer(int index) {
    return structBytes + Memory.POINTER_BYTES + (long) index * IbvSge.STRUCT.size();
  }
}
