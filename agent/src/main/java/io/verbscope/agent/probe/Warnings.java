package io.verbscope.agent.probe;

import io.verbscope.journal.format.FileErrors;
import java.io.IOException;
import java.io.PrintStream;
import java.util.function.Consumer;

/** The agent's only output: one line for each fault. */
public final class Warnings {
  private final PrintStream stream;
  private volatile Consumer<String> copies = line -> {};

  /**
   * The stream is kept, since an application may later send {@code System.err} through its own
   * code.
   */
  public Warnings(PrintStream stream) {
    this.stream = stream;
  }

  /** From now on each warning is also given to {@code copies}. */
  public void copyTo(Consumer<String> copies) {
    this.copies = copies;
  }

  public void warn(String message) {
    String line = message.replaceAll("\\p{Cc}+", " ");
    stream.println("verbscope: " + line);
    copies.accept(line);
  }

  public void warn(String consequence, Throwable fault) {
    warn(consequence + ": " + reasonOf(fault));
  }

  public static String reasonOf(Throwable fault) {
    if (fault instanceof IOException failure) {
      return FileErrors.reasonOf(failure);
    }
    if (fault.getClass() == UnsupportedOperationException.class && fault.getMessage() != null) {
      return fault.getMessage();
    }
    Throwable root = fault;
    for (int depth = 0; root.getCause() != null && depth < 10; depth++) {
      root = root.getCause();
    }
    return root.toString();
  }
}
