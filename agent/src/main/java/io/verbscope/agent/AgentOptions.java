package io.verbscope.agent;

import io.verbscope.journal.format.Ring;
import io.verbscope.journal.retention.Budget;
import io.verbscope.journal.write.RecorderSettings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What follows {@code =} in the {@code -javaagent} flag: {@code key=value} pairs, comma-separated.
 */
record AgentOptions(
    Path out,
    boolean jfr,
    boolean nativeCalls,
    @Nullable String captureInterface,
    boolean payload,
    long keepBytes,
    RecorderSettings recorder) {
  static final String CHOICES =
      """
      The options, as in -javaagent:verbscope-agent.jar=out=/var/tmp/rdma,jfr=on:
        out=DIR              each process records into a folder of its own here (verbscope-recordings)
        jfr=on|off           also write recording.jfr, with every event (off)
        native=on|off        also record the verbs calls of native libraries, such as UCX (off)
        capture=INTERFACE    record packets' headers; or name an RDMA DEVICE[/PORT], or from:PIPE (none)
        payload=on|off       keep the captured packets whole, with your data in them (off)
        overflow=drop|block  when a ring is full, drop and count records, or wait (drop)
        ring-size=SIZE       a power of two from 64k to 1g, for each thread that posts or polls (4m)
        max-size=SIZE        what the recording may grow to, from 4m; then old records make room (1g)
        keep=SIZE|all        what this application's earlier recordings in out may take (twice max-size)
        data-path=all|errors|N%  which successful posts and polls are recorded: N% is of each second (all)\
      """;

  private static final Set<String> KEYS =
      Set.of(
          "out",
          "jfr",
          "native",
          "capture",
          "payload",
          "overflow",
          "ring-size",
          "max-size",
          "keep",
          "data-path");
  private static final int RINGS_IN_MAX_SIZE = 16;

  /** Throws {@link IllegalArgumentException}, with a message for the user. */
  static AgentOptions parse(String text) {
    Map<String, String> given = split(text);
    RecorderSettings recorder = recorderOf(given);
    return new AgentOptions(
        folder(given.getOrDefault("out", "verbscope-recordings")),
        isSecond(given, "jfr", "off", "on"),
        isSecond(given, "native", "off", "on"),
        interfaceName(given.get("capture")),
        isSecond(given, "payload", "off", "on"),
        keepBytes(given.get("keep"), recorder.budget()),
        recorder);
  }

  // Of ring-size and max-size, the one that is not given follows the other.
  private static RecorderSettings recorderOf(Map<String, String> given) {
    String ringSize = given.get("ring-size");
    String maxSize = given.get("max-size");
    long ring = ringSize == null ? RecorderSettings.DEFAULT.ringBytes() : ringBytes(ringSize);
    long most =
        maxSize == null
            ? Math.max(Budget.DEFAULT.bytes(), RINGS_IN_MAX_SIZE * ring)
            : maxBytes(maxSize);
    if (ringSize == null) {
      ring = Math.min(ring, Long.highestOneBit(most / RINGS_IN_MAX_SIZE));
    } else if (most < RINGS_IN_MAX_SIZE * ring) {
      throw new IllegalArgumentException(
          "max-size must be at least " + RINGS_IN_MAX_SIZE + " times ring-size");
    }
    return new RecorderSettings(
        (int) ring,
        isSecond(given, "overflow", "drop", "block"),
        new Budget(most),
        dataShare(given.getOrDefault("data-path", "all")));
  }

  private static Map<String, String> split(String text) {
    Map<String, String> given = new HashMap<>();
    for (String pair : text.split(",", -1)) {
      if (pair.isBlank()) {
        continue;
      }
      String[] keyAndValue = pair.split("=", 2);
      String key = keyAndValue[0].strip();
      if (!KEYS.contains(key)) {
        throw new IllegalArgumentException("unknown option '" + key + "'");
      }
      if (keyAndValue.length < 2 || keyAndValue[1].isBlank()) {
        throw new IllegalArgumentException("the option '" + key + "' needs a value");
      }
      if (given.put(key, keyAndValue[1].strip()) != null) {
        throw new IllegalArgumentException("the option '" + key + "' is given twice");
      }
    }
    return given;
  }

  private static boolean isSecond(
      Map<String, String> given, String key, String first, String second) {
    String value = given.getOrDefault(key, first);
    if (!value.equals(first) && !value.equals(second)) {
      throw new IllegalArgumentException(
          key + " must be " + first + " or " + second + ", not '" + value + "'");
    }
    return value.equals(second);
  }

  // No shell expands a tilde in the middle of a flag.
  private static Path folder(String value) {
    boolean inHome = value.equals("~") || value.startsWith("~/");
    return Path.of(inHome ? System.getProperty("user.home") + value.substring(1) : value)
        .toAbsolutePath();
  }

  private static @Nullable String interfaceName(@Nullable String value) {
    if (value != null && !value.matches("from:.+|[^/\\s]{1,63}(/[0-9]{1,3})?")) {
      throw new IllegalArgumentException(
          "capture must name a network interface, an RDMA device or from:PIPE, not '"
              + value
              + "'");
    }
    return value;
  }

  private static double dataShare(String value) {
    if (value.equals("all") || value.equals("errors")) {
      return value.equals("all") ? 1 : 0;
    }
    if (!value.matches("(100|[0-9]{1,2}(\\.[0-9]{1,3})?)%")) {
      throw new IllegalArgumentException(
          "data-path must be all, errors or a percentage such as 5%, not '" + value + "'");
    }
    return Double.parseDouble(value.replace("%", "")) / 100;
  }

  private static long ringBytes(String value) {
    long bytes = bytesIn(value);
    if (Long.bitCount(bytes) != 1 || bytes < Ring.MIN_BYTES || bytes > Ring.MAX_BYTES) {
      throw new IllegalArgumentException(
          "ring-size must be a power of two from 64k to 1g, not '" + value + "'");
    }
    return bytes;
  }

  private static long maxBytes(String value) {
    long bytes = bytesIn(value);
    if (bytes < Budget.LEAST_BYTES) {
      throw new IllegalArgumentException(
          "max-size must be a size of 4m or more, such as 500m or 20g, not '" + value + "'");
    }
    return bytes;
  }

  private static long keepBytes(@Nullable String value, Budget budget) {
    if (value == null) {
      return 2 * budget.bytes();
    }
    long bytes = value.equals("all") ? Long.MAX_VALUE : bytesIn(value);
    if (bytes < 0) {
      throw new IllegalArgumentException(
          "keep must be all or a size such as 500m or 20g, not '" + value + "'");
    }
    return bytes;
  }

  /** -1 if it is no size. */
  private static long bytesIn(String value) {
    Matcher size =
        Pattern.compile("([0-9]{1,15})|([0-9]{1,7})([kmg])(i?b)?")
            .matcher(value.toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      return -1;
    }
    return size.group(1) != null
        ? Long.parseLong(size.group(1))
        : Long.parseLong(size.group(2)) << (10 * ("kmg".indexOf(size.group(3)) + 1));
  }
}
