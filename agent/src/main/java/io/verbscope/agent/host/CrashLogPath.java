package io.verbscope.agent.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Where this JVM would write its report of a crash. */
final class CrashLogPath {
  private static final String FLAG = "-XX:ErrorFile=";

  private CrashLogPath() {}

  // Asking the JVM for the flag would load its management classes before the application's main.
  static String ofThisJvm() {
    List<String> arguments = new ArrayList<>();
    for (String variable : List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS")) {
      arguments.addAll(
          List.of(Objects.requireNonNullElse(System.getenv(variable), "").split(" ", -1)));
    }
    try (InputStream in = new FileInputStream("/proc/self/cmdline")) {
      arguments.addAll(List.of(new String(in.readAllBytes(), UTF_8).split("\0", -1)));
    } catch (IOException noProcfs) {
      // Then the default is the best answer.
    }
    String name = "hs_err_pid%p.log";
    for (String argument : arguments) {
      name = argument.startsWith(FLAG) ? argument.substring(FLAG.length()) : name;
    }
    return new File(name.replace("%p", Long.toString(ProcessHandle.current().pid())))
        .getAbsolutePath();
  }
}
