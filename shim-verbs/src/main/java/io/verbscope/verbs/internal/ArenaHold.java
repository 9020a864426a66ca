package io.verbscope.verbs.internal;

import static java.lang.invoke.MethodType.methodType;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Constructor;
import org.jspecify.annotations.Nullable;

/**
 * Makes the close of a segment's arena fail, as the JDK does during a downcall that was given the
 * segment.
 *
 * <p>That takes the JDK's internals. The public alternative, a cleanup action that deregisters,
 * cannot refuse the close, and a confined arena runs it after freeing its first allocation.
 */
public final class ArenaHold {
  /** The operations on the JDK's own count of a scope's users. */
  private record UserCount(
      MethodHandle acquire, MethodHandle release, VarHandle releasesByOtherThreads) {}

  private static final @Nullable UserCount USER_COUNT = findUserCount();

  private final MemorySegment.Scope scope;

  /**
   * Holds the arena until {@link #release}.
   *
   * @throws IllegalStateException if it is closed
   */
  public ArenaHold(MemorySegment memory) {
    scope = memory.scope();
    if (!scope.isAlive()) {
      throw new IllegalStateException("The memory's arena is closed");
    }
    if (USER_COUNT == null) {
      return;
    }
    if (memory.isAccessibleBy(Thread.currentThread())) {
      invoke(USER_COUNT.acquire);
    } else {
      // Only its owner may acquire a confined arena, but one release fewer has the same effect.
      USER_COUNT.releasesByOtherThreads.getAndAdd(scope, -1);
    }
  }

  /** Call it once, on any thread. */
  public void release() {
    if (USER_COUNT != null) {
      invoke(USER_COUNT.release);
    }
  }

  private void invoke(MethodHandle operation) {
    try {
      operation.invoke(scope);
    } catch (Throwable thrown) {
      throw Downcall.unchecked(thrown);
    }
  }

  private static @Nullable UserCount findUserCount() {
    try {
      Class<?> session = Class.forName("jdk.internal.foreign.MemorySessionImpl");
      Class<?> confined = Class.forName("jdk.internal.foreign.ConfinedSession");
      Lookup lookup = lookupIn(confined);
      return new UserCount(
          lookup.findVirtual(session, "acquire0", methodType(void.class)),
          lookup.findVirtual(session, "release0", methodType(void.class)),
          lookup.findVarHandle(confined, "asyncReleaseCount", int.class));
    } catch (ReflectiveOperationException | RuntimeException unavailable) {
      System.getLogger("io.verbscope.verbs")
          .log(
              System.Logger.Level.WARNING,
              "This Java runtime cannot keep an arena open, so close each region before its arena,"
                  + " or the device may write to freed memory ("
                  + unavailable
                  + ")");
      return null;
    }
  }

  // Unlike Unsafe, ReflectionFactory prints no warning. It is named in a string because javac warns
  // of it, and a runtime may lack its module.
  private static Lookup lookupIn(Class<?> type) throws ReflectiveOperationException {
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    Object accessible =
        factory
            .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
            .invoke(
                factory.getMethod("getReflectionFactory").invoke(null),
                Lookup.class,
                Lookup.class.getDeclaredConstructor(Class.class));
    return (Lookup) ((Constructor<?>) accessible).newInstance(type);
  }
}
