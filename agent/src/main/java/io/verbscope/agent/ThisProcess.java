package io.verbscope.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.verbscope.agent.probe.WallClock;
import io.verbscope.host.HostIdentity;
import io.verbscope.journal.format.Manifest;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * Describes the running JVM for its recording. Its arguments, which may be secret, are left out.
 */
final class ThisProcess {
  private ThisProcess() {}

  static Manifest manifest() throws IOException {
    return new Manifest(
        HostIdentity.hostName(),
        ProcessHandle.current().pid(),
        application(
            System.getProperty("sun.java.command", ""), System.getProperty("java.class.path", "")),
        System.getProperty("java.runtime.version", ""),
        agentVersion(),
        HostIdentity.monotonicClockId(),
        WallClock.epochOffset());
  }

  /**
   * The main class without its package, or the jar or source file without its folder and ending.
   */
  static String application(String command, String classPath) {
    // Under -jar the class path is the jar, which tells where a path with spaces ends.
    boolean isJar = classPath.endsWith(".jar") && command.startsWith(classPath);
    String main = isJar ? classPath : command.split(" ", 2)[0];
    String name = main.substring(main.lastIndexOf('/') + 1);
    name =
        isJar
            ? name.substring(0, name.length() - ".jar".length())
            : name.substring(name.lastIndexOf('.') + 1);
    return name.isEmpty() ? "java" : name;
  }

  /** The id of the Spark application that this is an executor of; or else empty. */
  static String sparkApplication() {
    return sparkApplication(System.getProperty("sun.java.command", ""));
  }

  static String sparkApplication(String command) {
    List<String> words = List.of(command.split(" ", -1));
    int flag = words.indexOf("--app-id");
    boolean isExecutor = words.get(0).endsWith("ExecutorBackend");
    return isExecutor && flag > 0 && flag + 1 < words.size() ? words.get(flag + 1) : "";
  }

  private static String agentVersion() throws IOException {
    try (InputStream in = ThisProcess.class.getResourceAsStream("version.txt")) {
      return new String(requireNonNull(in).readAllBytes(), UTF_8).strip();
    }
  }
}
