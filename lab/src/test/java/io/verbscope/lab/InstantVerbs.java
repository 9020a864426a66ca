package io.verbscope.lab;

import java.io.IOException;
import java.nio.file.Path;

/** The test double for libibverbs, compiled once. */
final class InstantVerbs {
  private static Path library;

  private InstantVerbs() {}

  /** The JVM flag that makes the shim load it. */
  static String flag() throws IOException, InterruptedException {
    return "-Dio.verbscope.verbs.library=" + library();
  }

  /** It has the real library's name, so that others can be linked against it. */
  static synchronized Path library() throws IOException, InterruptedException {
    if (library == null) {
      library = Gcc.library("instant_verbs.c", "libibverbs.so.1");
    }
    return library;
  }
}
