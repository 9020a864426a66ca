package io.verbscope.journal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringReader;
import java.nio.file.AccessDeniedException;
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
  private static final String PID_NAMESPACE = "pid_namespace";
  private static final String CREATED = "created_ns";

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
            line(PID_NAMESPACE, ownPidNamespace()),
            line(CREATED, System.nanoTime()),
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
    // An editor may have added a byte order mark.
    String text = new String(bytesOf(file), UTF_8).replace("\uFEFF", "");
    try {
      properties.load(new StringReader(text));
    } catch (IllegalArgumentException e) {
      throw new IOException(Layout.MANIFEST + " is damaged", e);
    }
    long version = number(properties, FORMAT);
    if (version < 1) {
      throw new IOException(
          FORMAT + " in " + Layout.MANIFEST + " is " + version + ", which is no version");
    }
    if (version > Layout.FORMAT_VERSION) {
      throw new IOException(
          "it has format version "
              + version
              + ", and this verbscope reads up to version "
              + Layout.FORMAT_VERSION);
    }
    // A number that has lost its last digits would pass for another.
    if (!text.endsWith("\n")) {
      throw new IOException(Layout.MANIFEST + " is cut short: its last line has no end");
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

  /** Where the pid of a recording that {@link #read} has accepted is valid; may be empty. */
  public static String pidNamespaceIn(Path folder) throws IOException {
    return optionalIn(folder, PID_NAMESPACE);
  }

  /** What tells apart the recordings of a process that was attached to twice; may be empty. */
  public static String creationIn(Path folder) throws IOException {
    return optionalIn(folder, CREATED);
  }

  private static String optionalIn(Path folder, String key) throws IOException {
    Properties properties = new Properties();
    try (InputStream in = new FileInputStream(folder.resolve(Layout.MANIFEST).toFile())) {
      properties.load(in);
    }
    return properties.getProperty(key, "").strip();
  }

  private static byte[] bytesOf(Path file) throws IOException {
    if (!Files.isReadable(file)) {
      throw new AccessDeniedException(file.toString());
    }
    try (InputStream in = new FileInputStream(file.toFile())) {
      return in.readAllBytes();
    }
  }

  private static String ownPidNamespace() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString();
    } catch (IOException | UnsupportedOperationException notLinux) {
      return "";
    }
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
