package io.verbscope.verbs.internal;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * libibverbs' functions, with C's names and C's parameters. Pointers are addresses. Where C returns
 * NULL or -1 and sets errno, these return the negated errno.
 *
 * <p>Every call into the library goes through here.
 */
public final class Ibv {
  /** Stands in for errno when a call failed without setting it. */
  public static final int NO_ERRNO = 4095;

  /** Linked at the first post or poll. */
  private static final class DataPath {
    static final MethodHandle POST = Library.indirect(JAVA_LONG, JAVA_LONG, JAVA_LONG);
    static final MethodHandle POLL = Library.indirect(JAVA_LONG, JAVA_INT, JAVA_LONG);
  }

  private Ibv() {}

  /** Whether what a call returned in place of a pointer is a negated errno. */
  public static boolean isError(long pointer) {
    return pointer < 0 && pointer >= -NO_ERRNO;
  }

  public static long ibv_get_device_list(long count) {
    return create("ibv_get_device_list", count);
  }

  public static void ibv_free_device_list(long list) {
    Library.call("ibv_free_device_list", list);
  }

  public static long ibv_open_device(long device) {
    return create("ibv_open_device", device);
  }

  public static int ibv_close_device(long context) {
    return (int) Library.callWithErrno("ibv_close_device", JAVA_INT, -1, context);
  }

  public static int ibv_query_device(long context, long attributes) {
    return Library.call("ibv_query_device", context, attributes);
  }

  /** As the header's inline function: the exported symbol fills only an older, shorter struct. */
  public static int ibv_query_port(long context, int port, long attributes) {
    long function = VerbsContext.queryPort(context);
    if (function == 0) {
      return Library.call("ibv_query_port", context, port, attributes);
    }
    MethodHandle query = Library.indirect(JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG);
    try {
      return (int)
          query.invokeExact(
              MemorySegment.ofAddress(function),
              context,
              port,
              attributes,
              (long) IbvPortAttr.STRUCT.size());
    } catch (Throwable thrown) {
      throw Library.unchecked(thrown);
    }
  }

  public static int ibv_query_pkey(long context, int port, int index, long pkey) {
    return (int) Library.callWithErrno("ibv_query_pkey", JAVA_INT, -1, context, port, index, pkey);
  }

  public static int ibv_query_gid_ex(long context, int port, int index, long entry, int flags) {
    return Library.call(
        "_ibv_query_gid_ex", context, port, index, entry, flags, (long) IbvGidEntry.STRUCT.size());
  }

  public static long ibv_alloc_pd(long context) {
    return create("ibv_alloc_pd", context);
  }

  public static int ibv_dealloc_pd(long pd) {
    return Library.call("ibv_dealloc_pd", pd);
  }

  /** As the header's macro: only this symbol drops optional flags that a kernel does not know. */
  public static long ibv_reg_mr(long pd, long address, long length, int access) {
    return create("ibv_reg_mr_iova2", pd, address, length, address, access);
  }

  public static int ibv_dereg_mr(long mr) {
    return Library.call("ibv_dereg_mr", mr);
  }

  public static long ibv_create_cq(
      long context, int entries, long cqContext, long channel, int vector) {
    return create("ibv_create_cq", context, entries, cqContext, channel, vector);
  }

  public static int ibv_destroy_cq(long cq) {
    return Library.call("ibv_destroy_cq", cq);
  }

  public static long ibv_create_qp(long pd, long initAttributes) {
    return create("ibv_create_qp", pd, initAttributes);
  }

  public static int ibv_modify_qp(long qp, long attributes, int mask) {
    return Library.call("ibv_modify_qp", qp, attributes, mask);
  }

  public static int ibv_destroy_qp(long qp) {
    return Library.call("ibv_destroy_qp", qp);
  }

  public static int ibv_post_send(long qp, long request, long badRequest) {
    return post(IbvContext.POST_SEND.get(IbvQp.CONTEXT.get(qp)), qp, request, badRequest);
  }

  public static int ibv_post_recv(long qp, long request, long badRequest) {
    return post(IbvContext.POST_RECV.get(IbvQp.CONTEXT.get(qp)), qp, request, badRequest);
  }

  public static int ibv_poll_cq(long cq, int capacity, long completions) {
    long function = IbvContext.POLL_CQ.get(IbvCq.CONTEXT.get(cq));
    try {
      return (int)
          DataPath.POLL.invokeExact(MemorySegment.ofAddress(function), cq, capacity, completions);
    } catch (Throwable thrown) {
      throw Library.unchecked(thrown);
    }
  }

  private static int post(long function, long qp, long request, long badRequest) {
    try {
      return (int)
          DataPath.POST.invokeExact(MemorySegment.ofAddress(function), qp, request, badRequest);
    } catch (Throwable thrown) {
      throw Library.unchecked(thrown);
    }
  }

  private static long create(String name, Number... arguments) {
    return Library.callWithErrno(name, JAVA_LONG, 0, arguments);
  }
}
