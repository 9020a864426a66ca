package io.verbscope.analyzer.findings;

import static java.util.Objects.requireNonNull;

import io.verbscope.analyzer.clocks.Clocks;
import io.verbscope.analyzer.trace.Request;
import io.verbscope.analyzer.trace.Status;
import java.util.Objects;

/** {@code remote-access}: completion status 10, joined to the peer's region by its key. */
final class RemoteAccessRule implements Rule {
  private static final String[] CAUSES = {
    "rkey-deregistered", "out-of-bounds", "missing-access-flag", "rkey-unknown", "wrong-pd"
  };

  @Override
  public void examine(Diagnosis diagnosis) {
    diagnosis.forOpenErrors(
        Status.REMOTE_ACCESS,
        error ->
            diagnosis.report(
                "remote-access", error, verdictOn(error, diagnosis.clocks()).leaving(CAUSES)));
  }

  private static Verdict verdictOn(Request error, Clocks clocks) {
    Verdict open = ErrorCompletions.withoutRequest(error);
    RemoteAccess access = RemoteAccess.of(error);
    if (open != null || access == null) {
      return Objects.requireNonNullElse(
          open,
          Verdict.open(
              "The request named no remote memory.",
              "Check the key that it invalidates, if any, against the peer's windows."));
    }
    open = ErrorCompletions.withoutPeer(error.queuePair());
    return open != null
        ? open
        : new RemoteAccessCause(access, requireNonNull(error.queuePair().peer()), clocks).find();
  }
}
