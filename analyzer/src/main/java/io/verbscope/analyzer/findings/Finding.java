package io.verbscope.analyzer.findings;

import io.verbscope.analyzer.input.Sighting;
import io.verbscope.analyzer.trace.Failure;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What happened and, only where the evidence settles it, why.
 *
 * @param epochNanos when it showed, which orders findings of one severity
 * @param consequences the failures whose flush errors are folded under this
 */
public record Finding(
    String kind,
    @Nullable String cause,
    Severity severity,
    long epochNanos,
    String summary,
    List<Evidence> evidence,
    List<Failure> consequences,
    String advice) {

  /** The gravest first. */
  public enum Severity {
    ERROR,
    WARNING,
    INFO;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A record, and what it shows. With {@code showStack}, its stack is part of the answer. */
  public record Evidence(Sighting sighting, String summary, boolean showStack) {
    static Evidence of(Sighting sighting, String summary) {
      return new Evidence(sighting, summary, false);
    }

    static Evidence withStack(Sighting sighting, String summary) {
      return new Evidence(sighting, summary, true);
    }
  }
}
