package io.verbscope.analyzer.findings;

import static java.util.Objects.requireNonNull;

import io.verbscope.analyzer.input.Sighting;
import io.verbscope.analyzer.trace.Request;
import io.verbscope.events.FieldText;
import io.verbscope.events.catalog.Vocabulary;
import org.jspecify.annotations.Nullable;

/** A READ, WRITE or atomic that failed, as its post describes it. */
record RemoteAccess(
    Sighting post, Sighting completion, String operation, long rkey, long address, long length) {

  /** Null unless the failed request is known for certain, and named remote memory. */
  static @Nullable RemoteAccess of(Request failed) {
    Sighting post = failed.post();
    Long rkey = failed.rkey();
    if (post == null || rkey == null || !failed.isCertain()) {
      return null;
    }
    return new RemoteAccess(
        post,
        requireNonNull(failed.completion()),
        requireNonNull(failed.operation()),
        rkey,
        requireNonNull(failed.remoteAddress()),
        requireNonNull(failed.length()));
  }

  /** The access flag that the region and the queue pair must both have. */
  String neededFlag() {
    if (operation.equals("RDMA_READ")) {
      return "REMOTE_READ";
    }
    return operation.startsWith("ATOMIC") ? "REMOTE_ATOMIC" : "REMOTE_WRITE";
  }

  boolean isAllowedBy(long accessFlags) {
    return (accessFlags & Vocabulary.ACCESS.valueOf(neededFlag())) != 0;
  }

  String key() {
    return "rkey " + FieldText.hex(rkey);
  }

  String range() {
    return Words.range(address, length);
  }
}
