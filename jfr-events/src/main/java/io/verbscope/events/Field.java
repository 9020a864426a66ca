package io.verbscope.events;

/**
 * One field of an event type. A record, so that the JIT folds a constant field's index into a
 * store.
 *
 * @param owner the id of the type that declares it, or {@link #EVERY_CALL}
 * @param index its place in the type, which is part of the recording format
 * @param name in snake_case, as JSON has it
 */
public record Field(int owner, int index, String name, String label, Format format, Names names) {
  static final int EVERY_CALL = 0;

  /** 0 on success; absent when a call failed without saying why. */
  public static final Field ERRNO =
      new Field(EVERY_CALL, 0, "errno", "Errno", Format.CODE, Names.ERRNO);

  /** Refers to the record that holds the text of the call's stack. */
  public static final Field STACK_ID =
      new Field(EVERY_CALL, 1, "stack_id", "Stack", Format.HIDDEN, Names.NONE);

  public long bit() {
    return 1L << index;
  }
}
