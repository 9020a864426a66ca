package io.verbscope.analyzer.findings;

import io.verbscope.events.catalog.Vocabulary;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The attributes that each change of a queue pair's state needs and allows, as Linux checks them.
 */
public final class Transitions {
  /** Steps, transports, required attributes, optional ones. */
  private static final String TABLE =
      """
      RESET>INIT                      | RC UC | PKEY_INDEX PORT ACCESS_FLAGS |
      RESET>INIT                      | UD    | PKEY_INDEX PORT QKEY |
      INIT>INIT                       | RC UC | | PKEY_INDEX PORT ACCESS_FLAGS
      INIT>INIT                       | UD    | | PKEY_INDEX PORT QKEY
      INIT>RTR                        | RC    | AV PATH_MTU DEST_QPN RQ_PSN MAX_DEST_RD_ATOMIC MIN_RNR_TIMER | ALT_PATH ACCESS_FLAGS PKEY_INDEX
      INIT>RTR                        | UC    | AV PATH_MTU DEST_QPN RQ_PSN | ALT_PATH ACCESS_FLAGS PKEY_INDEX
      INIT>RTR SQD>SQD                | UD    | | PKEY_INDEX QKEY
      RTR>RTS                         | RC    | SQ_PSN TIMEOUT RETRY_CNT RNR_RETRY MAX_QP_RD_ATOMIC | CUR_STATE ALT_PATH PATH_MIG_STATE ACCESS_FLAGS MIN_RNR_TIMER
      RTR>RTS                         | UC    | SQ_PSN | CUR_STATE ALT_PATH PATH_MIG_STATE ACCESS_FLAGS
      RTR>RTS                         | UD    | SQ_PSN | CUR_STATE QKEY
      RTS>RTS SQD>RTS SQE>RTS         | RC    | | CUR_STATE ALT_PATH PATH_MIG_STATE ACCESS_FLAGS MIN_RNR_TIMER
      RTS>RTS SQD>RTS SQE>RTS         | UC    | | CUR_STATE ALT_PATH PATH_MIG_STATE ACCESS_FLAGS
      RTS>RTS SQD>RTS SQE>RTS         | UD    | | CUR_STATE QKEY
      RTS>SQD                         | RC UC UD | | EN_SQD_ASYNC_NOTIFY
      SQD>SQD                         | RC    | | PORT AV TIMEOUT RETRY_CNT RNR_RETRY MAX_QP_RD_ATOMIC MAX_DEST_RD_ATOMIC ALT_PATH PATH_MIG_STATE ACCESS_FLAGS PKEY_INDEX MIN_RNR_TIMER
      SQD>SQD                         | UC    | | ALT_PATH PATH_MIG_STATE ACCESS_FLAGS PKEY_INDEX
      """;

  private static final long STATE = bitsOf("STATE");
  private static final Map<String, Step> STEPS = new HashMap<>();

  static {
    for (String line : TABLE.lines().toList()) {
      String[] cells = line.split("\\|", -1);
      for (String step : wordsOf(cells[0])) {
        wordsOf(cells[1])
            .forEach(
                transport ->
                    STEPS.put(
                        transport + " " + step, new Step(bitsOf(cells[2]), bitsOf(cells[3]))));
      }
    }
  }

  /** Masks of attributes, without the state itself. */
  public record Step(long required, long optional) {
    long missingFrom(long mask) {
      return required & ~mask;
    }

    // Bits without a name are of extensions that this table does not know.
    long forbiddenIn(long mask) {
      long named =
          Vocabulary.QP_ATTRIBUTES.asMap().keySet().stream()
              .reduce(0L, (one, other) -> one | other);
      return mask & named & ~(required | optional | STATE);
    }
  }

  private Transitions() {}

  static boolean knows(String transport, String state) {
    return STEPS.containsKey(transport + " RESET>INIT")
        && Vocabulary.QP_STATE.asMap().containsValue(state);
  }

  /** Null if no queue pair can go from the one state to the other. */
  public static @Nullable Step of(String transport, String from, String to) {
    boolean isAlwaysOpen = to.equals("RESET") || (to.equals("ERR") && !from.equals("RESET"));
    return isAlwaysOpen ? new Step(0, 0) : STEPS.get(transport + " " + from + ">" + to);
  }

  private static long bitsOf(String names) {
    return wordsOf(names).stream().mapToLong(Vocabulary.QP_ATTRIBUTES::valueOf).sum();
  }

  private static List<String> wordsOf(String text) {
    return Stream.of(text.split(" ", -1)).filter(word -> !word.isEmpty()).toList();
  }
}
