package io.verbscope.agent.boot;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.security.CodeSource;
import org.jspecify.annotations.Nullable;

/**
 * The entry points of the agent's jar. They start the agent in a class loader of its own. This
 * class is compiled for Java 8, since a JVM that cannot load it aborts.
 */
public final class Premain {
  private static final int OLDEST_JDK = 17;

  private static @Nullable ClassLoader loader;

  private Premain() {}

  public static void premain(@Nullable String options, Instrumentation instrumentation) {
    run("start", options, instrumentation);
  }

  public static void agentmain(@Nullable String options, Instrumentation instrumentation) {
    run("attach", options, instrumentation);
  }

  private static synchronized void run(
      String method, @Nullable String options, Instrumentation instrumentation) {
    try {
      // Up to JDK 8 it begins with "1.".
      String jdk = System.getProperty("java.specification.version", "").replaceFirst("^1\\.", "");
      if (Integer.parseInt(jdk) < OLDEST_JDK) {
        System.err.println(
            "verbscope: not recording: the agent needs JDK "
                + OLDEST_JDK
                + ", and this is JDK "
                + jdk);
        return;
      }
      if (loader == null) {
        loader = newLoader();
      }
      Class<?> agent = loader.loadClass("io.verbscope.agent.Agent");
      agent
          .getMethod(method, String.class, Instrumentation.class)
          .invoke(null, options == null ? "" : options, instrumentation);
    } catch (Throwable fault) {
      // Anything thrown from here would abort the JVM.
      Throwable cause = fault instanceof InvocationTargetException ? fault.getCause() : fault;
      System.err.println("verbscope: not recording: the agent could not start: " + cause);
    }
  }

  private static ClassLoader newLoader() throws ReflectiveOperationException {
    return Class.forName("io.verbscope.agent.boot.AgentClassLoader")
        .asSubclass(ClassLoader.class)
        .getDeclaredConstructor(CodeSource.class)
        .newInstance(Premain.class.getProtectionDomain().getCodeSource());
  }
}
