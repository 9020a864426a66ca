package io.verbscope.lab;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Compiles the tests' C sources. */
final class Gcc {
  private Gcc() {}

  /** Makes a shared library of a file in {@code src/test/c}, in a folder of its own. */
  static Path library(String source, String name, Object... flags)
      throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory(Checkout.ROOT.resolve("lab/target"), "library-");
    Path headers = Checkout.JAVA_HOME.resolve("include");
    List<Object> command = new ArrayList<>();
    command.addAll(List.of("gcc", "-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"));
    command.addAll(List.of("-I" + headers, "-I" + headers.resolve("linux")));
    command.addAll(List.of("lab/src/test/c/" + source, "-o", folder.resolve(name)));
    command.addAll(List.of(flags));
    Ran.onHost(Checkout.ROOT, command.toArray()).quietly();
    return folder.resolve(name);
  }
}
