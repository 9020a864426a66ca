package io.verbscope.agent;

import io.verbscope.agent.AgentOptions.Mistake;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code key=value} pairs that a user wrote, and what was wrong with them. */
final class GivenOptions {
  private final Map<String, List<String>> untaken = new LinkedHashMap<>();
  private final List<String> knownKeys = new ArrayList<>();
  private final List<Mistake> mistakes = new ArrayList<>();

  GivenOptions(String text) {
    for (String pair : text.split(",", -1)) {
      if (!pair.isBlank()) {
        String[] keyAndValue = pair.split("=", 2);
        untaken
            .computeIfAbsent(keyAndValue[0].strip(), key -> new ArrayList<>())
            .add(keyAndValue.length < 2 ? "" : keyAndValue[1].strip());
      }
    }
  }

  /** {@code parser} throws {@link IllegalArgumentException}, with a message for the user. */
  <T extends @Nullable Object> T take(String key, Function<String, T> parser, T byDefault) {
    knownKeys.add(key);
    List<String> values = untaken.remove(key);
    if (values == null) {
      return byDefault;
    }
    if (values.size() > 1) {
      mistakes.add(new Mistake("the option '" + key + "' is given twice", "using the first"));
    }
    String remedy = "using the default of " + key;
    if (values.get(0).isEmpty()) {
      mistakes.add(new Mistake("the option '" + key + "' needs a value", remedy));
      return byDefault;
    }
    try {
      return parser.apply(values.get(0));
    } catch (IllegalArgumentException wrong) {
      mistakes.add(new Mistake(String.valueOf(wrong.getMessage()), remedy));
      return byDefault;
    }
  }

  /** Once every option has been taken. */
  List<Mistake> mistakes() {
    List<Mistake> all = new ArrayList<>();
    String known = String.join(", ", new TreeSet<>(knownKeys));
    for (String key : untaken.keySet()) {
      all.add(new Mistake("unknown option '" + key + "'", "ignoring it. The options are " + known));
    }
    all.addAll(mistakes);
    return all;
  }
}
