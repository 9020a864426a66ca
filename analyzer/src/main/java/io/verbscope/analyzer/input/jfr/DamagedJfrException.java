package io.verbscope.analyzer.input.jfr;

/** A chunk of a JFR file cannot be parsed. Those before it may be of use. */
final class DamagedJfrException extends UnusableJfrException {
  private static final long serialVersionUID = 1;

  DamagedJfrException(String detail) {
    super("is a JFR file that is damaged: " + detail);
  }
}
