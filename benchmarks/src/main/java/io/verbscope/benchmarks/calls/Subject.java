package io.verbscope.benchmarks.calls;

import java.io.IOException;
import java.nio.file.Path;

/** Whose calls are timed. */
public enum Subject {
  FLOOR,
  JFR_EVENT,
  CHRONICLE,
  C,
  SHIM,
  RAW_SHIM,
  FFM,
  DISNI,
  JUCX_IMPLICIT_PUT,
  JUCX_PUT,
  JUCX_PING_PONG;

  /** The system property that names a folder for the peers' files. */
  public static final String FOLDER = "verbscope.bench.folder";

  /** The system property that names the library built from {@code verbs_loop.c}. */
  public static final String LOOP_LIBRARY = "verbscope.bench.loop";

  Poster open() throws IOException, ReflectiveOperationException {
    Path folder = Path.of(System.getProperty(FOLDER));
    return switch (this) {
      case FLOOR -> new Floor(folder);
      case JFR_EVENT -> new BareJfrEvent();
      case CHRONICLE -> new ChronicleAppend(folder);
      case C -> new LoopInC();
      case SHIM -> new ShimBinding();
      case RAW_SHIM -> new RawShimBinding();
      case FFM -> new FfmBinding();
      case DISNI -> new DisniBinding();
      case JUCX_IMPLICIT_PUT -> new JucxPuts(false);
      case JUCX_PUT -> new JucxPuts(true);
      case JUCX_PING_PONG -> new JucxPingPong();
    };
  }
}
