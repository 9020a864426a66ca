package io.verbscope.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Finds a libdisni.so: the real one if the environment names it, or else the tests' own. */
final class DisniLibrary {
  static final String FILE = "libdisni.so";

  private static Path standIn;

  private DisniLibrary() {}

  /** The folder for {@code java.library.path}. The variables name the file or its folder. */
  static Path folder(String version) throws IOException, InterruptedException {
    String real =
        System.getenv(version.equals("1.7") ? "VERBSCOPE_LIBDISNI_1_7" : "VERBSCOPE_LIBDISNI");
    if (real == null || real.isEmpty()) {
      return standIn();
    }
    Path named = Path.of(real).toAbsolutePath();
    Path folder = Files.isDirectory(named) ? named : named.getParent();
    assertThat(folder.resolve(FILE)).exists();
    return folder;
  }

  /** The folder of the tests' own, compiled once. It serves every version, shaded or not. */
  static synchronized Path standIn() throws IOException, InterruptedException {
    if (standIn == null) {
      standIn = Gcc.library("disni_jni.c", FILE, "-lrdmacm", "-libverbs").getParent();
    }
    return standIn;
  }
}
