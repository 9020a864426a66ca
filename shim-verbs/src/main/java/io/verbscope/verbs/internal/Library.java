package io.verbscope.verbs.internal;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbscope.verbs.RdmaUnavailableException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Loads libibverbs and makes handles for its functions. */
final class Library {
  private static final String SONAME = "libibverbs.so.1";
  private static final String PATH_PROPERTY = "io.verbscope.verbs.library";
  private static final MemoryLayout CALL_STATE = Linker.Option.captureStateLayout();
  private static final long ERRNO_OFFSET =
      CALL_STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
  private static final Map<String, MethodHandle> FUNCTIONS = new ConcurrentHashMap<>();
  private static @Nullable SymbolLookup symbols;

  private Library() {}

  /**
   * Calls an exported function whose arguments are {@code int}s and {@code long}s. For the control
   * path: it boxes.
   *
   * @return the result, or if that is {@code failure}, the negated errno
   */
  static long callWithErrno(String name, ValueLayout result, long failure, Number... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment state = arena.allocate(CALL_STATE);
      long returned = invoke(name, result, state, arguments);
      if (returned != failure) {
        return returned;
      }
      int errno = state.get(JAVA_INT, ERRNO_OFFSET);
      return errno == 0 ? -Ibv.NO_ERRNO : -errno;
    }
  }

  /** Calls an exported function that returns its errno, or nothing of use. */
  static int call(String name, Number... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      return (int) invoke(name, JAVA_INT, arena.allocate(CALL_STATE), arguments);
    }
  }

  /**
   * A handle that takes a function's address, and then its arguments. It returns an {@code int}.
   */
  static MethodHandle indirect(MemoryLayout... arguments) {
    return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, arguments));
  }

  /** Downcalls throw nothing that is checked, but their handles say that they might. */
  static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException runtime ? runtime : new IllegalStateException(thrown);
  }

  private static long invoke(
      String name, ValueLayout result, MemorySegment state, Number[] arguments) {
    MethodHandle function = FUNCTIONS.computeIfAbsent(name, _ -> link(name, result, arguments));
    List<Object> all = new ArrayList<>();
    all.add(state);
    Collections.addAll(all, arguments);
    try {
      return ((Number) function.invokeWithArguments(all)).longValue();
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  private static MethodHandle link(String name, ValueLayout result, Number[] arguments) {
    MemoryLayout[] layouts = new MemoryLayout[arguments.length];
    for (int i = 0; i < layouts.length; i++) {
      layouts[i] = arguments[i] instanceof Long ? JAVA_LONG : JAVA_INT;
    }
    MemorySegment address =
        symbols()
            .find(name)
            .orElseThrow(
                () ->
                    new RdmaUnavailableException(
                        "This libibverbs has no " + name + ". Install rdma-core 32 or later."));
    return Linker.nativeLinker()
        .downcallHandle(
            address,
            FunctionDescriptor.of(result, layouts),
            Linker.Option.captureCallState("errno"));
  }

  private static synchronized SymbolLookup symbols() {
    if (symbols == null) {
      symbols = load(System.getProperty(PATH_PROPERTY, SONAME));
    }
    return symbols;
  }

  private static SymbolLookup load(String name) {
    String system = System.getProperty("os.name", "");
    if (!system.equals("Linux")) {
      throw new RdmaUnavailableException("libibverbs needs Linux, and this is " + system + ".");
    }
    try {
      return SymbolLookup.libraryLookup(name, Arena.global());
    } catch (IllegalArgumentException notLoaded) {
      throw new RdmaUnavailableException(
          "Cannot load "
              + name
              + ". Install it: 'apt-get install libibverbs1 ibverbs-providers' on Debian and"
              + " Ubuntu, 'dnf install libibverbs' on Fedora and RHEL.");
    }
  }
}
