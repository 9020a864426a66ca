package io.verbscope.benchmarks.calls;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** A C library that calls the verbs itself. A whole burst is one downcall. */
final class LoopInC implements Binding {
  private static final SymbolLookup LIBRARY =
      SymbolLookup.libraryLookup(System.getProperty(Subject.LOOP_LIBRARY), Arena.global());
  private static final MethodHandle OPEN = link("loop_open", FunctionDescriptor.ofVoid());
  private static final MethodHandle POST =
      link("loop_post", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_INT));
  private static final MethodHandle POLL =
      link("loop_poll", FunctionDescriptor.of(JAVA_INT, JAVA_INT));

  LoopInC() {
    try {
      OPEN.invokeExact();
    } catch (Throwable thrown) {
      throw new IllegalStateException(thrown);
    }
  }

  @Override
  public void post(long id) {
    postMany(id, 1);
  }

  @Override
  public void postMany(long firstId, int count) {
    try {
      POST.invokeExact(firstId, count);
    } catch (Throwable thrown) {
      throw new IllegalStateException(thrown);
    }
  }

  @Override
  public int poll() {
    return pollMany(1);
  }

  @Override
  public int pollMany(int count) {
    try {
      return (int) POLL.invokeExact(count);
    } catch (Throwable thrown) {
      throw new IllegalStateException(thrown);
    }
  }

  private static MethodHandle link(String name, FunctionDescriptor descriptor) {
    return Linker.nativeLinker().downcallHandle(LIBRARY.findOrThrow(name), descriptor);
  }
}
