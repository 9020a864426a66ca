package io.verbscope.agent.boot;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The entry point of {@code -javaagent}. Starts the agent in a class loader of its own. */
public final class Premain {
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private Premain() {}

  public static void premain(@Nullable String options, Instrumentation instrumentation) {
    if (STARTED.getAndSet(true)) {
      System.err.println("verbscope: the agent is named twice; only the first one's options apply");
      return;
    }
    try {
      ClassLoader loader =
          new AgentClassLoader(Premain.class.getProtectionDomain().getCodeSource());
      Class<?> agent = loader.loadClass("io.verbscope.agent.Agent");
      agent
          .getMethod("start", String.class, Instrumentation.class)
          .invoke(null, options == null ? "" : options, instrumentation);
    } catch (Throwable fault) {
      // Anything thrown from here would abort the JVM.
      Throwable cause = fault instanceof InvocationTargetException ? fault.getCause() : fault;
      System.err.println("verbscope: not recording: the agent could not start: " + cause);
    }
  }
}
