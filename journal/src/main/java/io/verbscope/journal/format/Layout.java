package io.verbscope.journal.format;

import java.nio.file.Path;
import java.util.Set;

/** The names inside a recording's folder. */
public final class Layout {
  /** Raised by any change that an older reader would misread, a new event or field among them. */
  public static final int FORMAT_VERSION = 1;

  public static final String MANIFEST = "recording.properties";
  public static final String JOURNAL = "journal";
  public static final String QUEUE_SUFFIX = ".cq4";
  public static final String RINGS = "rings";
  public static final String RING_SUFFIX = ".ring";
  public static final String HOST = "host.batches";
  public static final String KEPT = "kept.batches";
  public static final String BATCHES_SUFFIX = ".batches";
  public static final String JFR = "recording.jfr";
  public static final String DRAFT_SUFFIX = ".new";

  private static final Set<String> AT_THE_TOP =
      Set.of("", MANIFEST, JOURNAL, RINGS, HOST, KEPT, JFR);

  private Layout() {}

  /** Whether a path, relative to the folder, is one that the recorder makes or would read. */
  public static boolean isOwn(Path file) {
    String top = file.getName(0).toString();
    return AT_THE_TOP.contains(top.replace(DRAFT_SUFFIX, ""));
  }
}
