package io.verbscope.analyzer.input;

import io.verbscope.journal.format.FileErrors;
import java.io.IOException;

/** An input cannot be used. The message is one line for the user. */
public class InputException extends Exception {
  private static final long serialVersionUID = 1;

  public InputException(String message) {
    super(message);
  }

  public InputException(String input, IOException cause) {
    super(input + ": cannot be read: " + FileErrors.reasonOf(cause), cause);
  }
}
