package io.verbscope.verbs;

import io.verbscope.verbs.internal.Constants;
import io.verbscope.verbs.raw.IbvMw;
import io.verbscope.verbs.raw.IbvSendWr;
import io.verbscope.verbs.raw.Memory;
import io.verbscope.verbs.raw.SendFlag;
import io.verbscope.verbs.raw.SendOpcode;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** A request for the send queue: {@code struct ibv_send_wr}. It starts as a signaled SEND. */
public final class SendRequest extends WorkRequest<SendRequest> {
  private static final int MAX_INLINE_BYTES = 1 << 16;

  private SendOpcode opcode = SendOpcode.SEND;
  private int flags;
  private MemorySegment inlineCopy = MemorySegment.NULL;
  // What the provider follows pointers to while it posts.
  private @Nullable AddressHandle destination;
  private @Nullable MemoryWindow window;
  private @Nullable MemoryRegion windowRegion;

  /** A request with room for one buffer. */
  public SendRequest() {
    this(1);
  }

  public SendRequest(int maxBuffers) {
    super(IbvSendWr.STRUCT, maxBuffers);
    send();
    signaled(true);
  }

  /** Sends the buffers to the peer's next receive. */
  public SendRequest send() {
    return operation(SendOpcode.SEND, 0);
  }

  /** Sends them with a number for the peer's completion. */
  public SendRequest sendWithImmediate(int immediate) {
    return operation(SendOpcode.SEND_WITH_IMM, Memory.networkOrder32(immediate));
  }

  /** Sends them, and ends the binding of the peer's type 2 window that has this key. */
  public SendRequest sendWithInvalidate(int remoteKey) {
    return operation(SendOpcode.SEND_WITH_INV, remoteKey);
  }

  /** Where a datagram goes. It holds for each kind of send, until another operation is chosen. */
  public SendRequest to(AddressHandle port, int queuePair, int qkey) {
    if (opcode != SendOpcode.SEND && opcode != SendOpcode.SEND_WITH_IMM) {
      throw new IllegalStateException("A datagram is a send, and this request is " + opcode);
    }
    set(IbvSendWr.REMOTE_QPN, Constants.inRange("queuePair", queuePair, 0, 0xff_ffff));
    set(IbvSendWr.AH, port.pointer());
    set(IbvSendWr.REMOTE_QKEY, qkey);
    destination = port;
    return this;
  }

  /** Writes the buffers to the peer's memory. */
  public SendRequest write(long remoteAddress, int remoteKey) {
    return operation(SendOpcode.RDMA_WRITE, 0).remote(remoteAddress, remoteKey);
  }

  /** Writes them, and then completes the peer's next receive with a number. */
  public SendRequest writeWithImmediate(long remoteAddress, int remoteKey, int immediate) {
    return operation(SendOpcode.RDMA_WRITE_WITH_IMM, Memory.networkOrder32(immediate))
        .remote(remoteAddress, remoteKey);
  }

  /** Reads the peer's memory into the buffers. */
  public SendRequest read(long remoteAddress, int remoteKey) {
    return operation(SendOpcode.RDMA_READ, 0).remote(remoteAddress, remoteKey);
  }

  /**
   * Replaces 8 aligned bytes of the peer's if they are as expected. The buffer gets what they were.
   */
  public SendRequest compareAndSwap(
      long remoteAddress, int remoteKey, long expected, long replacement) {
    return operation(SendOpcode.ATOMIC_CMP_AND_SWP, 0)
        .atomic(remoteAddress, remoteKey, expected, replacement);
  }

  /** Adds to 8 aligned bytes of the peer's. The buffer gets what they were. */
  public SendRequest fetchAndAdd(long remoteAddress, int remoteKey, long addend) {
    return operation(SendOpcode.ATOMIC_FETCH_AND_ADD, 0)
        .atomic(remoteAddress, remoteKey, addend, 0);
  }

  /**
   * Opens part of a region, through a type 2 window, to this queue pair's peer alone. Clears the
   * buffers.
   *
   * @param key from {@link MemoryWindow#nextKey}
   */
  public SendRequest bind(
      MemoryWindow window,
      int key,
      MemoryRegion region,
      long offset,
      long length,
      Access... access) {
    window.checkBinding(WindowType.TYPE_2, region, offset, length);
    long mw = window.pointer();
    operation(SendOpcode.BIND_MW, 0).clearBuffers();
    set(IbvSendWr.BIND_MW, mw);
    set(IbvSendWr.BIND_RKEY, key);
    try {
      region.describePart(IbvSendWr.BIND_INFO.in(address()), offset, length, access);
    } finally {
      Reference.reachabilityFence(this);
    }
    this.window = window;
    windowRegion = region;
    return this;
  }

  /** Ends the binding of a type 2 window of this end's. Clears the buffers. */
  public SendRequest invalidate(int key) {
    return operation(SendOpcode.LOCAL_INV, key).clearBuffers();
  }

  /**
   * Copies the data to send or write, in place of buffers. It needs no region, may be on the heap,
   * and is free again at once.
   *
   * @see QueuePairConfig#inlineData
   */
  public SendRequest inline(MemorySegment data) {
    if (data.byteSize() > MAX_INLINE_BYTES) {
      throw new IllegalArgumentException("No device takes " + data.byteSize() + " bytes inline");
    }
    if (inlineCopy.byteSize() < data.byteSize()) {
      MemorySegment larger = Arena.ofAuto().allocate(2 * data.byteSize());
      clearBuffers();
      inlineCopy = larger;
    }
    inlineCopy.copyFrom(data);
    clearBuffers().addEntry(inlineCopy.address(), (int) data.byteSize(), 0);
    return flag(SendFlag.INLINE, true);
  }

  @Override
  public SendRequest addBuffer(MemoryRegion region, long offset, int length) {
    if (isInline()) {
      throw new IllegalStateException("A request has inline data or buffers, not both");
    }
    return super.addBuffer(region, offset, length);
  }

  @Override
  public SendRequest clearBuffers() {
    flag(SendFlag.INLINE, false);
    return super.clearBuffers();
  }

  /**
   * Whether success gives a completion. An unsignaled request holds its slot until a later one
   * completes.
   */
  public SendRequest signaled(boolean signaled) {
    return flag(SendFlag.SIGNALED, signaled);
  }

  /** Whether it waits for the READs before it. */
  public SendRequest fenced(boolean fenced) {
    return flag(SendFlag.FENCE, fenced);
  }

  /** Whether it wakes a peer that asked to be told of solicited completions only. */
  public SendRequest solicited(boolean solicited) {
    return flag(SendFlag.SOLICITED, solicited);
  }

  @Override
  SendRequest self() {
    return this;
  }

  SendOpcode opcode() {
    return opcode;
  }

  boolean hasDestination() {
    return destination != null;
  }

  /** Keeps what the chain refers to from being destroyed, until {@link #releaseChain}. */
  void holdChain(QueuePair queuePair) {
    for (SendRequest request = this; request != null; request = request.following()) {
      try {
        request.hold(queuePair);
      } catch (RuntimeException unusable) {
        releaseChain(request);
        throw unusable;
      }
    }
  }

  @SuppressWarnings("ReferenceEquality")
  void releaseChain(@Nullable SendRequest end) {
    for (SendRequest request = this;
        request != null && request != end;
        request = request.following()) {
      release(request.destination);
      release(request.window);
      release(request.windowRegion);
    }
  }

  /**
   * A window's next binding names its present key, which for type 2 is left to the caller to store.
   */
  void keepWindowKeys(int posted) {
    int left = posted;
    for (SendRequest request = this; request != null && left-- > 0; request = request.following()) {
      if (request.window != null) {
        IbvMw.RKEY.set(request.window.handle.held(), IbvSendWr.BIND_RKEY.get(request.address()));
      }
    }
  }

  private void hold(QueuePair queuePair) {
    if ((queuePair.type() == QueuePairType.UD) != hasDestination()) {
      throw new IllegalArgumentException(
          hasDestination()
              ? "Only a UD queue pair takes a request with a destination"
              : "A UD queue pair takes only sends, each with a destination: see SendRequest.to");
    }
    if (isInline() && !carriesData()) {
      throw new IllegalArgumentException(
          "Only a send or a write takes inline data, and this is " + opcode);
    }
    if (destination != null) {
      queuePair.device().checkOwns(destination.device(), "address handle");
      destination.handle.acquire();
    } else if (window != null && windowRegion != null) {
      queuePair.device().checkOwns(window.device(), "memory window");
      window.holdWith(windowRegion);
    }
  }

  private static void release(@Nullable VerbsObject held) {
    if (held != null) {
      held.handle.release();
    }
  }

  private boolean carriesData() {
    return switch (opcode) {
      case SEND, SEND_WITH_IMM, SEND_WITH_INV, RDMA_WRITE, RDMA_WRITE_WITH_IMM -> true;
      case RDMA_READ, ATOMIC_CMP_AND_SWP, ATOMIC_FETCH_AND_ADD, LOCAL_INV, BIND_MW -> false;
    };
  }

  private boolean isInline() {
    return (flags & SendFlag.INLINE.value()) != 0;
  }

  // The immediate data and the key to invalidate are one member, and the destination shares its
  // place with the remote address.
  private SendRequest operation(SendOpcode chosen, int immediateOrKey) {
    opcode = chosen;
    set(IbvSendWr.OPCODE, chosen.value());
    set(IbvSendWr.IMM_DATA, immediateOrKey);
    window = null;
    windowRegion = null;
    if (chosen != SendOpcode.SEND && chosen != SendOpcode.SEND_WITH_IMM) {
      destination = null;
    }
    return this;
  }

  private SendRequest remote(long address, int key) {
    set(IbvSendWr.REMOTE_ADDR, address);
    set(IbvSendWr.RKEY, key);
    return this;
  }

  private SendRequest atomic(long address, int key, long compareOrAdd, long swap) {
    set(IbvSendWr.ATOMIC_REMOTE_ADDR, address);
    set(IbvSendWr.COMPARE_ADD, compareOrAdd);
    set(IbvSendWr.SWAP, swap);
    set(IbvSendWr.ATOMIC_RKEY, key);
    return this;
  }

  private SendRequest flag(SendFlag flag, boolean on) {
    flags = on ? flags | flag.value() : flags & ~flag.value();
    set(IbvSendWr.SEND_FLAGS, flags);
    return this;
  }
}
