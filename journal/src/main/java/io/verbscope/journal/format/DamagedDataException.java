package io.verbscope.journal.format;

/** Bytes that are not what the recorder writes. */
public final class DamagedDataException extends Exception {
  private static final long serialVersionUID = 1;

  public DamagedDataException(String message) {
    super(message);
  }
}
