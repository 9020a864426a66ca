package io.verbscope.journal.retention;

/** How the size that a recording may reach is shared among its files. */
public record Budget(long bytes) {
  public static final long LEAST_BYTES = 4L << 20;
  public static final Budget DEFAULT = new Budget(1L << 30);

  /** The most that all rings may take. They are in memory. */
  public long rings() {
    return bytes / 4;
  }

  /** The size at which the host's file is thinned. */
  public long host() {
    return bytes / 32;
  }

  /** The size at which a file of the journal is followed by the next. */
  long part() {
    return bytes / 16;
  }

  long stretch() {
    return Math.max(bytes / 2048, 16 << 10);
  }

  /** The size at which the file of kept records is compacted, to the sum of the next three. */
  long kept() {
    return bytes / 8;
  }

  long keptObjects() {
    return kept() * 3 / 8;
  }

  long keptWindows() {
    return kept() / 4;
  }

  /** The end of that file, of which nothing is forgotten yet. */
  long keptTail() {
    return kept() / 8;
  }

  /** What is left for the journal's finished files, beside the drafts of the other files. */
  long finishedParts(long keptBytes) {
    long keptAfterNext = keptBytes + part();
    long draft = keptAfterNext > kept() ? keptObjects() + keptWindows() + keptTail() : 0;
    // The rest of a batch, and what the rings hold at a crash.
    long current = part() + rings() / 4;
    return bytes - 2 * host() - keptAfterNext - draft - current;
  }
}
