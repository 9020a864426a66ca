package io.verbscope.journal.format;

import static java.util.Objects.requireNonNull;

/** Makes threads beside the JVM's own, where no thread group of the application counts them. */
public final class AgentThreads {
  private AgentThreads() {}

  public static Thread start(String name, Runnable work) {
    Thread thread = create(name, work);
    thread.start();
    return thread;
  }

  public static Thread create(String name, Runnable work) {
    ThreadGroup group = requireNonNull(Thread.currentThread().getThreadGroup());
    while (group.getParent() != null) {
      group = group.getParent();
    }
    Thread thread = new Thread(group, work, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(AgentThreads.class.getClassLoader());
    // With no memory left even to report a fault, the application's handler must not hear of it.
    thread.setUncaughtExceptionHandler(AgentThreads::ignore);
    return thread;
  }

  @SuppressWarnings("unused")
  private static void ignore(Thread thread, Throwable fault) {}
}
