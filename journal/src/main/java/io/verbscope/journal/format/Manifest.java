package io.verbscope.journal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;

/**
 * Says which process a recording is of, and what its clock means.
 *
 * @param clockId equal in two recordings only if their monotonic clocks are one clock; may be empty
 * @param epochOffset add to a record's time to get nanoseconds since 1970
 */
public record Manifest(
    String host,
    long pid,
    String application,
    String javaVersion,
    String agentVersion,
    String clockId,
    long epochOffset) {
  private static final int MAX_BYTES = 64 * 1024;
  private static final String FORMAT = "verbscope_format";

  // Properties.store would fix the JVM's time zone, and a channel its choice of IP stack, before
  // the application's main method could set either.
  public void write(Path folder) throws IOException {
    List<String> lines =
        List.of(
            line(FORMAT, Layout.FORMAT_VERSION),
            line("host", host),
            line("pid", pid),
            line("application", application),
            line("java_version", javaVersion),
            line("agent_version", agentVersion),
            line("clock_id", clockId),
            line("epoch_offset_ns", epochOffset));
    try (OutputStream out = new FileOutputStream(folder.resolve(Layout.MANIFEST).toFile())) {
      out.write(String.join("", lines).getBytes(UTF_8));
    }
  }

  /** Reads a recording's manifest. A failure's message says what is wrong with it. */
  public static Manifest read(Path folder) throws IOException {
    Path file = folder.resolve(Layout.MANIFEST);
    if (Files.size(file) > MAX_BYTES) {
      throw new IOException(Layout.MANIFEST + " is larger than " + MAX_BYTES + " bytes");
    }
    Properties properties = new Properties();
    try {
      // An editor may have added a byte order mark.
      String text = new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "");
      properties.load(new StringReader(text));
    } catch (IllegalArgumentException e) {
      throw new IOException(Layout.MANIFEST + " is damaged", e);
    }
    long version = number(properties, FORMAT);
    if (version < 1 || version > Layout.FORMAT_VERSION) {
      throw new IOException(
          "it has format version "
              + version
              + ", and this verbscope reads up to version "
              + Layout.FORMAT_VERSION);
    }
    return new Manifest(
        text(properties, "host"),
        number(properties, "pid"),
        text(properties, "application"),
        text(properties, "java_version"),
        text(properties, "agent_version"),
        text(properties, "clock_id"),
        number(properties, "epoch_offset_ns"));
  }

  private static String line(String key, Object value) {
    String escaped =
        value.toString().replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
    return key + "=" + escaped + "\n";
  }

  private static String text(Properties properties, String key) throws IOException {
    String value = properties.getProperty(key);
    if (value == null) {
      throw new IOException(Layout.MANIFEST + " has no " + key);
    }
    return value.strip();
  }

  private static long number(Properties properties, String key) throws IOException {
    try {
      return Long.parseLong(text(properties, key));
    } catch (NumberFormatException e) {
      throw new IOException(key + " in " + Layout.MANIFEST + " is not a number", e);
    }
  }
}
