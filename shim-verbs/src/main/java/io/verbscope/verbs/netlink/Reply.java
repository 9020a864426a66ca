package io.verbscope.verbs.netlink;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Gathers the messages that answer one request. A datagram holds one or more.
 *
 * <pre>
 * 0 u32 length, with this header   4 u16 type   6 u16 flags   8 u32 sequence   12 u32 port id
 * </pre>
 */
final class Reply {
  static final int TYPE_OFFSET = 4;
  static final int FLAGS_OFFSET = 6;
  static final int SEQUENCE_OFFSET = 8;

  /** About three million queue pairs of one device, at 32 KiB each. It ends an endless reply. */
  static final int MAX_DATAGRAMS = 10_000;

  // Parsed, the smallest attributes take eleven times their bytes.
  private static final int HEAP_PER_BYTE = 16;

  private final Request request;
  private final long mostBytes;
  private final List<Attributes> messages = new ArrayList<>();
  private int datagrams;
  private long bytesSoFar;
  private boolean complete;
  private boolean interrupted;

  Reply(Request request) {
    this(request, Runtime.getRuntime().maxMemory());
  }

  Reply(Request request, long heapBytes) {
    this.request = request;
    mostBytes = heapBytes / HEAP_PER_BYTE;
  }

  boolean isComplete() {
    return complete;
  }

  /** Whether the kernel says that the list changed meanwhile, so that entries may be missing. */
  boolean wasInterrupted() {
    return interrupted;
  }

  List<Attributes> messages() {
    return messages;
  }

  void add(ByteBuffer datagram) throws NetlinkException {
    if (++datagrams > MAX_DATAGRAMS) {
      throw NetlinkException.malformed("it has no end after " + MAX_DATAGRAMS + " parts");
    }
    bytesSoFar += datagram.remaining();
    if (bytesSoFar > mostBytes) {
      throw new NetlinkException(
          "the kernel's reply with "
              + request.subject()
              + " is over "
              + mostBytes
              + " bytes, which needs a larger heap");
    }
    ByteBuffer bytes = datagram.slice().order(ByteOrder.nativeOrder());
    int at = 0;
    do {
      int left = bytes.limit() - at;
      if (left < Abi.NLMSG_HDRLEN) {
        throw NetlinkException.malformed("a message's header is cut short");
      }
      long length = Integer.toUnsignedLong(bytes.getInt(at));
      if (length < Abi.NLMSG_HDRLEN || length > left) {
        throw NetlinkException.malformed(
            "a message claims " + length + " bytes, where " + left + " are left");
      }
      addMessage(bytes.slice(at, (int) length).order(ByteOrder.nativeOrder()));
      at += Abi.aligned((int) length);
    } while (at < bytes.limit() && !complete);
  }

  private void addMessage(ByteBuffer message) throws NetlinkException {
    if (message.getInt(SEQUENCE_OFFSET) != Request.SEQUENCE) {
      throw NetlinkException.malformed("it answers another request");
    }
    interrupted |= (message.getShort(FLAGS_OFFSET) & Abi.NLM_F_DUMP_INTR) != 0;
    int type = Short.toUnsignedInt(message.getShort(TYPE_OFFSET));
    message.position(Abi.NLMSG_HDRLEN);
    // The operation in a reply's type is no use: kernels answer PORT_GET with GET.
    if (type >> Abi.OPERATION_BITS == Abi.RDMA_NL_NLDEV) {
      messages.add(Attributes.parse(message));
      complete = !request.dump();
    } else if (type == Abi.NLMSG_ERROR || type == Abi.NLMSG_DONE) {
      end(type, message);
    } else if (type != Abi.NLMSG_NOOP) {
      throw NetlinkException.malformed("a message has the unknown type " + type);
    }
  }

  // A dump that fails midway has its errno in the end mark.
  private void end(int type, ByteBuffer payload) throws NetlinkException {
    if (payload.remaining() < Integer.BYTES) {
      throw NetlinkException.malformed("its status is cut short");
    }
    long errno = -(long) payload.getInt();
    if (errno != 0) {
      String hint =
          errno == Abi.EINVAL ? " (the device has gone, or the kernel is too old for this)" : "";
      throw new NetlinkException(
          "the kernel did not give " + request.subject() + ": " + Libc.describe(errno) + hint);
    }
    if (type != Abi.NLMSG_DONE || !request.dump()) {
      throw NetlinkException.malformed("it ends without the answer");
    }
    complete = true;
  }
}
