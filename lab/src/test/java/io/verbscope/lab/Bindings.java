package io.verbscope.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Other people's bindings, and what they run on. A test that asks for something that {@code
 * bin/test} has not installed is skipped. Tag it {@code conda} if that is JDK 8, JDK 21 or a newer
 * UCX.
 */
final class Bindings {
  static final String OLDEST_JUCX = "1.12.1";
  static final String NEWEST_JUCX = "1.19.1-rc2";

  /** What DiSNI needs of the JVM, and no more of its log than warnings. */
  static final List<String> DISNI_FLAGS =
      List.of(
          Checkout.NATIVE_ACCESS,
          "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED",
          "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");

  private static final Path JARS = Checkout.ROOT.resolve("lab/target/bindings");
  private static final Set<String> JUCX_ON_DEBIANS_UCX = Set.of("1.11.0", OLDEST_JUCX);
  private static final Path DEBIANS_UCX = Path.of("/usr/lib/x86_64-linux-gnu/libucp.so.0");
  private static final Path DEBIANS_JAVA_17 =
      Path.of("/usr/lib/jvm/java-17-openjdk-amd64/bin/java");

  private Bindings() {}

  static Path jucx(String version) {
    return jar("jucx-" + version);
  }

  static Path disni(String version) {
    return jar("disni-" + version);
  }

  /** The class path of the one library that DiSNI cannot do without. */
  static String slf4j() {
    return jar("slf4j-api") + ":" + jar("slf4j-simple");
  }

  static Path java(int jdk) {
    return switch (jdk) {
      case 8 -> installed(Checkout.CACHE.resolve("jdk-8/bin/java"));
      case 17 -> installed(DEBIANS_JAVA_17);
      case 21 -> installed(Checkout.CACHE.resolve("jdk-21/lib/jvm/bin/java"));
      case 25 -> Checkout.JAVA;
      default -> throw new IllegalArgumentException("No JDK " + jdk);
    };
  }

  /** What goes before {@code java}, for this JUCX to use loopback TCP. */
  static List<String> jucxOverTcp(String version) {
    return ucx(version, "UCX_TLS=tcp,self", "UCX_NET_DEVICES=lo");
  }

  /** What goes before {@code java}, for this JUCX to use the guest's devices. */
  static List<String> jucxOverVerbs(String version) {
    return ucx(
        version,
        "UCX_TLS=rc_verbs,ud_verbs",
        "UCX_IB_GID_INDEX=1",
        // With the defaults, a dead peer goes unnoticed for half a minute.
        "UCX_RC_TIMEOUT=250ms",
        "UCX_RC_RETRY_COUNT=3");
  }

  /** The flags that run a class of the samples or the tests on this JUCX, on any of the JDKs. */
  static List<String> jucxFlags(String version) {
    return List.of(Checkout.NATIVE_ACCESS, "-cp", Checkout.APPS + ":" + jucx(version));
  }

  /** The setting that has a process load conda-forge's UCX. */
  static String newerUcx() {
    return "LD_LIBRARY_PATH="
        + installed(Checkout.CACHE.resolve("ucx/lib/libucp.so.0")).getParent();
  }

  private static List<String> ucx(String version, String... settings) {
    List<String> command = new ArrayList<>(List.of("env"));
    if (JUCX_ON_DEBIANS_UCX.contains(version)) {
      installed(DEBIANS_UCX);
    } else {
      command.add(newerUcx());
    }
    // Until JUCX's library has loaded, UCX would take signals that the JVM uses for itself.
    command.add("UCX_ERROR_SIGNALS=");
    // Its own lines have times and process ids.
    command.add("UCX_LOG_LEVEL=fatal");
    command.addAll(List.of(settings));
    return command;
  }

  private static Path jar(String name) {
    Path jar = JARS.resolve(name + ".jar");
    assertThat(jar).exists();
    return jar;
  }

  private static Path installed(Path file) {
    assumeTrue(Files.exists(file), file + " is missing");
    return file;
  }
}
