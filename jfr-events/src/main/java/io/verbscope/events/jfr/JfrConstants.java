package io.verbscope.events.jfr;

import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The threads and stacks that events refer to by number. No number is given out twice, since the
 * JDK's reader carries them from one chunk into the next.
 */
final class JfrConstants {
  private static final long NONE = 0;
  private static final long CHECKPOINT_EVENT = 1;
  private static final int JOURNALS_MOST_FRAMES = 64;
  private static final long UNKNOWN = Integer.toUnsignedLong(-1);
  // The journal has no signatures, and readers need one.
  private static final String SIGNATURE = "()V";
  private static final Pattern FRAME =
      Pattern.compile("([^(]*)\\.([^.(]*)\\((.*?)(?::(\\d{1,9}))?\\)");

  private static final class Pool {
    final Map<Object, Long> numbers = new HashMap<>();
    final JfrBytes entries = new JfrBytes();
  }

  private final Map<String, Pool> pools = new LinkedHashMap<>();
  private long latestNumber;
  private long lastThreadId;
  private @Nullable String lastThreadName;
  private long lastThread;

  long thread(long id, @Nullable String name) {
    if (id == 0) {
      return NONE;
    }
    if (id != lastThreadId || !Objects.equals(name, lastThreadName)) {
      String shown = name == null ? "#" + id : name;
      lastThreadId = id;
      lastThreadName = name;
      lastThread =
          numberOf(
              JfrMetadata.THREAD,
              List.of(id, shown),
              out -> out.text(shown).number(0).text(shown).number(id));
    }
    return lastThread;
  }

  long stack(@Nullable String frames) {
    return frames == null ? NONE : numberOf(JfrMetadata.STACK, frames, out -> stack(frames, out));
  }

  /** The body of the event that has the constants of this chunk. The next begins without any. */
  JfrBytes takeEvent(long time, JfrMetadata metadata) {
    JfrBytes event = new JfrBytes().number(CHECKPOINT_EVENT).number(time).number(0);
    long distanceToEarlierOne = 0;
    event.number(distanceToEarlierOne).truth(true).number(pools.size());
    pools.forEach(
        (type, pool) ->
            event.number(metadata.idOf(type)).number(pool.numbers.size()).add(pool.entries));
    pools.clear();
    lastThreadId = 0;
    return event;
  }

  private void stack(String text, JfrBytes out) {
    // The last line of a very long stack may be cut.
    List<Matcher> frames = text.lines().map(FRAME::matcher).filter(Matcher::matches).toList();
    out.truth(frames.size() == JOURNALS_MOST_FRAMES || frames.size() < text.lines().count());
    out.number(frames.size());
    for (Matcher frame : frames) {
      boolean isNative = frame.group(3).equals("Native Method");
      String kind = isNative ? "Native" : "Unknown";
      out.number(method(frame.group(1), frame.group(2), isNative));
      out.number(frame.group(4) == null ? UNKNOWN : Long.parseLong(frame.group(4))).number(UNKNOWN);
      out.number(numberOf(JfrMetadata.FRAME_TYPE, kind, entry -> entry.text(kind)));
    }
  }

  private long method(String className, String name, boolean isNative) {
    long type =
        numberOf(
            JfrMetadata.CLASS,
            className,
            out -> out.number(symbol(className.replace('.', '/'))).number(0));
    return numberOf(
        JfrMetadata.METHOD,
        List.of(className, name, isNative),
        out -> {
          out.number(type).number(symbol(name)).number(symbol(SIGNATURE));
          out.number(isNative ? Modifier.NATIVE : 0).truth(false);
        });
  }

  private long symbol(String text) {
    return numberOf(JfrMetadata.SYMBOL, text, out -> out.text(text));
  }

  private long numberOf(String type, Object key, Consumer<JfrBytes> fields) {
    Pool pool = pools.computeIfAbsent(type, unused -> new Pool());
    Long known = pool.numbers.get(key);
    if (known != null) {
      return known;
    }
    long number = ++latestNumber;
    pool.numbers.put(key, number);
    fields.accept(pool.entries.number(number));
    return number;
  }
}
