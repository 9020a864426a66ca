package io.verbscope.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Where the build has left things. */
final class Checkout {
  static final Path ROOT = Path.of(System.getProperty("verbscope.root"));
  static final String VERSION = System.getProperty("verbscope.version");
  static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));
  static final Path JAVA = JAVA_HOME.resolve("bin/java");
  static final Path COMMAND = ROOT.resolve("bin/verbscope");
  static final Path AGENT = ROOT.resolve("agent/target/verbscope-agent.jar");
  static final Path SAMPLES = ROOT.resolve("samples/target/verbscope-samples.jar");
  static final Path TEST_CLASSES = ROOT.resolve("lab/target/test-classes");
  static final Path CACHE =
      Path.of(
          System.getProperty(
              "verbscope.cache", System.getProperty("user.home") + "/.cache/verbscope"));
  static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

  /** The flags of an application that attaches the agent to itself. */
  static final List<String> SELF_ATTACH =
      List.of("-Djdk.attach.allowAttachSelf", "-XX:+EnableDynamicAgentLoading", "-Dagent=" + AGENT);

  /** The applications in the tests' {@code apps} package, and the shim. */
  static final String APPS = TEST_CLASSES + ":" + SAMPLES;

  private Checkout() {}

  static String agent(String options) {
    return "-javaagent:" + AGENT + "=" + options;
  }

  /** The one entry of a folder whose name begins so. */
  static Path find(Path folder, String prefix) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      List<Path> found =
          entries.filter(entry -> entry.getFileName().toString().startsWith(prefix)).toList();
      assertThat(found).as("%s* in %s", prefix, folder).hasSize(1);
      return found.getFirst();
    }
  }
}
