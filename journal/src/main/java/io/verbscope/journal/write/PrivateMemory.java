package io.verbscope.journal.write;

import java.lang.ref.Cleaner;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;

/**
 * Memory outside the heap that does not count against the application's limit for direct buffers.
 * It needs the packages {@code access}, {@code misc} and {@code ref} of {@code jdk.internal}.
 */
final class PrivateMemory {
  private PrivateMemory() {}

  /** Zeroed, and freed when the buffer is collected. */
  static ByteBuffer allocate(int bytes) {
    try {
      Class<?> type = Class.forName("jdk.internal.misc.Unsafe");
      Object unsafe = type.getMethod("getUnsafe").invoke(null);
      long address = (Long) type.getMethod("allocateMemory", long.class).invoke(unsafe, bytes);
      type.getMethod("setMemory", long.class, long.class, byte.class)
          .invoke(unsafe, address, bytes, (byte) 0);
      Method free = type.getMethod("freeMemory", long.class);
      // Every view of the buffer refers to it.
      Object owner = new Object();
      cleaner().register(owner, () -> free(free, unsafe, address));
      return wrap(address, bytes, owner);
    } catch (ReflectiveOperationException fault) {
      throw new IllegalStateException(fault);
    }
  }

  // The JDK's own, since each new one starts a thread.
  private static Cleaner cleaner() throws ReflectiveOperationException {
    return (Cleaner)
        Class.forName("jdk.internal.ref.CleanerFactory").getMethod("cleaner").invoke(null);
  }

  private static ByteBuffer wrap(long address, int bytes, Object owner)
      throws ReflectiveOperationException {
    Object access =
        Class.forName("jdk.internal.access.SharedSecrets")
            .getMethod("getJavaNioAccess")
            .invoke(null);
    for (Method method : Class.forName("jdk.internal.access.JavaNioAccess").getMethods()) {
      // The type of its last parameter differs from JDK to JDK.
      if (method.getName().equals("newDirectByteBuffer") && method.getParameterCount() == 4) {
        return (ByteBuffer) method.invoke(access, address, bytes, owner, null);
      }
    }
    throw new NoSuchMethodException("newDirectByteBuffer");
  }

  private static void free(Method free, Object unsafe, long address) {
    try {
      free.invoke(unsafe, address);
    } catch (ReflectiveOperationException fault) {
      throw new IllegalStateException(fault);
    }
  }
}
