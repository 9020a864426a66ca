package io.verbscope.analyzer.findings;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cause with its reason and proof; or no cause, with what to record next.
 *
 * @param culprit what tells this fault from others of its kind and cause, besides the stacks shown
 */
record Verdict(
    @Nullable String cause, String reason, List<Evidence> evidence, String advice, String culprit) {
  Verdict(@Nullable String cause, String reason, List<Evidence> evidence, String advice) {
    this(cause, reason, evidence, advice, "");
  }

  static Verdict open(String reason, String advice) {
    return new Verdict(null, reason, List.of(), advice);
  }

  Verdict blaming(Object who) {
    return new Verdict(cause, reason, evidence, advice, who.toString());
  }
}
