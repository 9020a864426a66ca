package io.verbscope.agent.probe;

import io.verbscope.agent.isolation.Isolation;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;

/** The one door from the agent's Java 17 core to its parts that need FFM, and so JDK 25. */
public final class FfmParts {
  private static final int REQUIRED_JDK = 25;

  private final Isolation isolation;

  public FfmParts(Isolation isolation) {
    this.isolation = isolation;
  }

  public static boolean areAvailable() {
    return Runtime.version().feature() >= REQUIRED_JDK;
  }

  public static void requireJdk() {
    if (!areAvailable()) {
      throw tooOld();
    }
  }

  public static UnsupportedOperationException tooOld() {
    return new UnsupportedOperationException(
        "that needs JDK " + REQUIRED_JDK + ", and this is JDK " + Runtime.version().feature());
  }

  /** Calls the class's only constructor. */
  public <T> T create(String className, Class<T> type, Object... arguments)
      throws IOException, ReflectiveOperationException {
    requireJdk();
    isolation.enableNativeAccess();
    try {
      return type.cast(Class.forName(className).getConstructors()[0].newInstance(arguments));
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof IOException reason) {
        throw reason;
      }
      if (e.getCause() instanceof UnsupportedOperationException reason) {
        throw reason;
      }
      throw e;
    }
  }
}
