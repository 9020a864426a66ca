package io.verbscope.journal.write;

/** Who gives way when the control ring fills. A failure is the last thing to be lost. */
enum Priority {
  /** A flush or an error in a storm of them, whose own ring is full. */
  ROUTINE_FAILURE(4),
  CONTROL_PATH(1),
  ERROR(0);

  private final int eighthsLeftFree;

  Priority(int eighthsLeftFree) {
    this.eighthsLeftFree = eighthsLeftFree;
  }

  int wordsLeftFreeIn(LiveRing control) {
    return control.ring.capacity() / 8 * eighthsLeftFree;
  }
}
