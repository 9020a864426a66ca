package io.verbscope.verbs;

/** This machine has no libibverbs, or not the device asked for. The message says what to do. */
public final class RdmaUnavailableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public RdmaUnavailableException(String message) {
    super(message);
  }
}
