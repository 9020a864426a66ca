package io.verbscope.samples.faults;

import io.verbscope.verbs.VerbsException;

/** Makes a call that must fail, or else the scenario has not come off. */
final class Refused {
  private Refused() {}

  static void by(Runnable call) {
    try {
      call.run();
    } catch (VerbsException expected) {
      return;
    }
    throw new IllegalStateException("The call succeeded");
  }
}
