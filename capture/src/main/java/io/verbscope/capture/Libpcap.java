package io.verbscope.capture;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.List;

/** The functions of libpcap, and the C library's {@code poll}. */
final class Libpcap {
  // Debian's name for it is older than everyone else's.
  private static final List<String> SONAMES = List.of("libpcap.so.1", "libpcap.so.0.8");
  private static final int MAX_MESSAGE_BYTES = 4096;

  private final SymbolLookup symbols;
  private final MethodHandle next;
  private final MethodHandle poll;

  Libpcap() throws IOException {
    symbols = load().or(Linker.nativeLinker().defaultLookup());
    next = link("pcap_next_ex", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS));
    poll = link("poll", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT));
  }

  /**
   * Calls a rarely used function that takes pointers and {@code int}s, and returns an {@code int}.
   */
  int call(String name, Object... arguments) {
    return (Integer) invoke(name, JAVA_INT, arguments);
  }

  MemorySegment pointer(String name, Object... arguments) {
    return (MemorySegment) invoke(name, ADDRESS, arguments);
  }

  String text(String name, Object... arguments) {
    return pointer(name, arguments).reinterpret(MAX_MESSAGE_BYTES).getString(0);
  }

  int next(MemorySegment pcap, MemorySegment headerOut, MemorySegment dataOut) {
    try {
      return (int) next.invokeExact(pcap, headerOut, dataOut);
    } catch (Throwable thrown) {
      throw new IllegalStateException(thrown);
    }
  }

  int poll(MemorySegment descriptor, int millis) {
    try {
      return (int) poll.invokeExact(descriptor, 1L, millis);
    } catch (Throwable thrown) {
      throw new IllegalStateException(thrown);
    }
  }

  private Object invoke(String name, MemoryLayout result, Object[] arguments) {
    MemoryLayout[] layouts = new MemoryLayout[arguments.length];
    for (int i = 0; i < layouts.length; i++) {
      layouts[i] = arguments[i] instanceof MemorySegment ? ADDRESS : JAVA_INT;
    }
    try {
      return link(name, FunctionDescriptor.of(result, layouts)).invokeWithArguments(arguments);
    } catch (Throwable thrown) {
      throw new IllegalStateException(name + " cannot be called", thrown);
    }
  }

  private MethodHandle link(String name, FunctionDescriptor descriptor) {
    return Linker.nativeLinker().downcallHandle(symbols.findOrThrow(name), descriptor);
  }

  private static SymbolLookup load() throws IOException {
    IllegalArgumentException failure = null;
    for (String name : SONAMES) {
      try {
        return SymbolLookup.libraryLookup(name, Arena.global());
      } catch (IllegalArgumentException notThisName) {
        failure = notThisName;
      }
    }
    throw new IOException(
        "libpcap is not installed ('apt-get install libpcap0.8', or 'dnf install libpcap')",
        failure);
  }
}
