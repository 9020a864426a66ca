package io.verbscope.verbs;

/** A work request was refused. Those before it in its chain were posted, and will complete. */
public final class PostException extends VerbsException {
  private static final long serialVersionUID = 1;

  private final int accepted;

  PostException(String call, int errno, int accepted) {
    super(call, errno, "request " + (accepted + 1) + " of the chain");
    this.accepted = accepted;
  }

  /** How many requests of the chain were posted. */
  public int accepted() {
    return accepted;
  }
}
