package io.verbscope.agent.isolation;

import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The system properties, clock and shutdown hooks of the agent's libraries: see {@link
 * LibraryRewriter}.
 */
public final class PrivateSystem {
  private static final List<String> PLATFORM_PREFIXES =
      List.of("java.", "os.", "sun.", "user.", "file.", "path.", "line.");
  private static final Properties PROPERTIES = initialProperties();

  private static final long MILLIS_AT_NO_NANOS = System.currentTimeMillis() - monotonicMillis();

  private PrivateSystem() {}

  /** It never steps, since Chronicle measures its timeouts with it. */
  public static long currentTimeMillis() {
    return MILLIS_AT_NO_NANOS + monotonicMillis();
  }

  public static Properties getProperties() {
    return PROPERTIES;
  }

  public static @Nullable String getProperty(String key) {
    return PROPERTIES.getProperty(key);
  }

  public static @Nullable String getProperty(String key, @Nullable String fallback) {
    return PROPERTIES.getProperty(key, fallback);
  }

  public static @Nullable String setProperty(String key, String value) {
    return (String) PROPERTIES.setProperty(key, value);
  }

  public static boolean getBoolean(String key) {
    return Boolean.parseBoolean(getProperty(key));
  }

  public static @Nullable Integer getInteger(String key) {
    String value = getProperty(key);
    return value == null ? null : Integer.decode(value);
  }

  public static Integer getInteger(String key, int fallback) {
    return Objects.requireNonNullElse(getInteger(key), fallback);
  }

  public static @Nullable Integer getInteger(String key, @Nullable Integer fallback) {
    return PROPERTIES.containsKey(key) ? getInteger(key) : fallback;
  }

  public static @Nullable Long getLong(String key) {
    String value = getProperty(key);
    return value == null ? null : Long.decode(value);
  }

  public static Long getLong(String key, long fallback) {
    return Objects.requireNonNullElse(getLong(key), fallback);
  }

  public static @Nullable Long getLong(String key, @Nullable Long fallback) {
    return PROPERTIES.containsKey(key) ? getLong(key) : fallback;
  }

  /** The drain closes the queue itself, and may first open it when hooks can no longer be added. */
  public static void addShutdownHook(Runtime runtime, Thread hook) {}

  private static long monotonicMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }

  private static Properties initialProperties() {
    Properties properties = new Properties();
    for (String key : System.getProperties().stringPropertyNames()) {
      if (PLATFORM_PREFIXES.stream().anyMatch(key::startsWith)) {
        properties.setProperty(key, System.getProperty(key, ""));
      }
    }
    properties.setProperty("system.properties", "/dev/null");
    properties.setProperty("chronicle.analytics.disable", "true");
    properties.setProperty("chronicle.announcer.disable", "true");
    // Each of these two would start a thread.
    properties.setProperty("background.releaser", "false");
    properties.setProperty("chronicle.disk.monitor.disable", "true");
    properties.setProperty("slf4j.internal.verbosity", "ERROR");
    return properties;
  }
}
