package io.verbscope.agent.jucx;

import io.verbscope.agent.sites.Hook;
import io.verbscope.events.Event;
import io.verbscope.events.Field;
import io.verbscope.events.catalog.UcxWorkEvents.UcpRequest;
import org.jspecify.annotations.Nullable;

/** Where each posting method has its arguments. */
final class RequestHooks {
  private static final long FORCE = 1;

  private RequestHooks() {}

  static @Nullable Hook of(String method, Jucx jucx) {
    return switch (method) {
      case "UcpEndpoint.sendTaggedNonBlockingNative",
          "UcpEndpoint.sendTaggedIovNonBlockingNative" ->
          new RequestHook(jucx, UcpRequest.TYPE, false, 4, buffer(1).and(3, UcpRequest.TAG));
      case "UcpWorker.recvTaggedNonBlockingNative", "UcpWorker.recvTaggedIovNonBlockingNative" ->
          new RequestHook(
              jucx,
              UcpRequest.TAG_RECEIVE,
              true,
              5,
              buffer(1).and(3, UcpRequest.TAG).and(4, UcpRequest.TAG_MASK));
      case "UcpWorker.recvTaggedMessageNonBlockingNative" ->
          new RequestHook(jucx, UcpRequest.MESSAGE_RECEIVE, true, 4, buffer(1));
      case "UcpEndpoint.sendStreamNonBlockingNative",
          "UcpEndpoint.sendStreamIovNonBlockingNative" ->
          new RequestHook(jucx, UcpRequest.STREAM_SEND, false, 3, buffer(1));
      case "UcpEndpoint.recvStreamNonBlockingNative",
          "UcpEndpoint.recvStreamIovNonBlockingNative" ->
          new RequestHook(
              jucx, UcpRequest.STREAM_RECEIVE, false, 4, buffer(1).and(3, UcpRequest.FLAGS));
      case "UcpEndpoint.sendAmNonBlockingNative" ->
          new RequestHook(
              jucx,
              UcpRequest.AM_SEND,
              false,
              7,
              buffer(4)
                  .and(1, UcpRequest.AM_ID)
                  .and(3, UcpRequest.HEADER_LENGTH)
                  .and(6, UcpRequest.FLAGS));
      case "UcpWorker.recvAmDataNonBlockingNative" ->
          new RequestHook(jucx, UcpRequest.AM_RECEIVE, true, 4, buffer(2));
      case "UcpEndpoint.putNonBlockingNative" ->
          new RequestHook(jucx, UcpRequest.PUT, false, 5, buffer(1).remote(3));
      case "UcpEndpoint.getNonBlockingNative" ->
          new RequestHook(jucx, UcpRequest.GET, false, 5, buffer(3).remote(1));
      case "UcpEndpoint.putNonBlockingImplicitNative" ->
          new ImplicitHook(jucx, UcpRequest.IMPLICIT_PUT, 1, 3);
      case "UcpEndpoint.getNonBlockingImplicitNative" ->
          new ImplicitHook(jucx, UcpRequest.IMPLICIT_GET, 3, 1);
      case "UcpEndpoint.flushNonBlockingNative" ->
          new RequestHook(jucx, UcpRequest.FLUSH_ENDPOINT, false, 1, (call, event) -> {});
      case "UcpWorker.flushNonBlockingNative" ->
          new RequestHook(jucx, UcpRequest.FLUSH_WORKER, true, 1, (call, event) -> {});
      case "UcpEndpoint.closeNonBlockingNative" ->
          new RequestHook(
              jucx,
              UcpRequest.CLOSE,
              false,
              RequestHook.NO_CALLBACK,
              (call, event) -> event.set(UcpRequest.FORCED, (call.argument(1) & FORCE) != 0));
      default -> null;
    };
  }

  private interface Reader extends ControlHook.Arguments {
    default Reader and(int slot, Field field) {
      return (call, event) -> read(call, event.set(field, call.argument(slot)));
    }

    /** A remote address, and its key in the next slot. */
    default Reader remote(int slot) {
      return and(slot, UcpRequest.REMOTE_ADDRESS).and(slot + 1, UcpRequest.RKEY);
    }
  }

  /** An address and in the next slot a size, or an array of each. */
  private static Reader buffer(int slot) {
    return (call, event) -> {
      if (call.object(slot) instanceof long[] addresses
          && call.object(slot + 1) instanceof long[] sizes) {
        readVector(addresses, sizes, event);
      } else {
        event
            .set(UcpRequest.LOCAL_ADDRESS, call.argument(slot))
            .set(UcpRequest.LENGTH, call.argument(slot + 1));
      }
    };
  }

  private static void readVector(long[] addresses, long[] sizes, Event event) {
    long length = 0;
    for (long size : sizes) {
      length += size;
    }
    event.set(UcpRequest.IOV_COUNT, sizes.length).set(UcpRequest.LENGTH, length);
    if (addresses.length > 0) {
      event.set(UcpRequest.LOCAL_ADDRESS, addresses[0]);
    }
  }
}
