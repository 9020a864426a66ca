package io.verbscope.analyzer.input.jfr;

/** A JFR file has nothing to read. The message goes after the file's name. */
public class UnusableJfrException extends Exception {
  private static final long serialVersionUID = 1;

  UnusableJfrException(String problem) {
    super(problem);
  }
}
