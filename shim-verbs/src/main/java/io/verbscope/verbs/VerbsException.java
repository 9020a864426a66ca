package io.verbscope.verbs;

import io.verbscope.verbs.internal.Ibv;

/** A call into libibverbs failed. */
public sealed class VerbsException extends RuntimeException permits PostException {
  private static final long serialVersionUID = 1;

  private final String call;
  private final int errno;

  VerbsException(String call, int errno, String detail) {
    super(Failures.describe(call, errno, detail));
    this.call = call;
    this.errno = errno == Ibv.NO_ERRNO ? 0 : errno;
  }

  /** The C function's name. */
  public String call() {
    return call;
  }

  /** The errno, or 0 if the library gave none. */
  public int errno() {
    return errno;
  }
}
