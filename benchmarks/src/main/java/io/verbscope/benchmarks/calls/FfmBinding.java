package io.verbscope.benchmarks.calls;

import static java.lang.foreign.MemorySegment.ofAddress;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.verbscope.verbs.raw.IbvContext;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** An application's own downcalls, which make a segment of each pointer as jextract's code does. */
final class FfmBinding implements Binding {
  private static final MethodHandle POST =
      Linker.nativeLinker()
          .downcallHandle(FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS));
  private static final MethodHandle POLL =
      Linker.nativeLinker()
          .downcallHandle(FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT, ADDRESS));

  private final RawAddresses addresses = new RawAddresses();

  @Override
  public void post(long id) {
    addresses.setId(id);
    try {
      RawAddresses.check(
          (int)
              POST.invokeExact(
                  ofAddress(IbvContext.POST_SEND.get(addresses.context)),
                  ofAddress(addresses.qp),
                  ofAddress(addresses.request),
                  ofAddress(addresses.refused)));
    } catch (Throwable thrown) {
      throw new IllegalStateException(thrown);
    }
  }

  @Override
  public int poll() {
    try {
      return (int)
          POLL.invokeExact(
              ofAddress(IbvContext.POLL_CQ.get(addresses.context)),
              ofAddress(addresses.cq),
              POLL_CAPACITY,
              ofAddress(addresses.completions));
    } catch (Throwable thrown) {
      throw new IllegalStateException(thrown);
    }
  }
}
