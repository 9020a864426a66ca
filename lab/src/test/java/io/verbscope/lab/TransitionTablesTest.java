package io.verbscope.lab;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbscope.analyzer.findings.Transitions;
import io.verbscope.events.catalog.Vocabulary;
import io.verbscope.verbs.QueuePairState;
import io.verbscope.verbs.QueuePairType;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The analyzer's table of transitions is the shim's, which the lab checks against the kernel. */
@ResourceLock(Lanes.HOST)
class TransitionTablesTest {
  /** The shim does not offer these. */
  private static final long NOT_IN_THE_SHIM =
      bitsOf(List.of("CUR_STATE", "ALT_PATH", "PATH_MIG_STATE"));

  @ParameterizedTest
  @ValueSource(strings = {"RC", "UC", "UD"})
  void theyAgreeOnEveryStep(String transport) throws Exception {
    Class<?> rules = Class.forName("io.verbscope.verbs.TransitionRule");
    Method lookUp =
        opened(rules, "of", QueuePairType.class, QueuePairState.class, QueuePairState.class);
    for (QueuePairState from : QueuePairState.values()) {
      for (QueuePairState to : QueuePairState.values()) {
        Object rule =
            ((Optional<?>) lookUp.invoke(null, QueuePairType.valueOf(transport), from, to))
                .orElse(null);
        Transitions.Step step = Transitions.of(transport, from.name(), to.name());

        assertThat(
                step == null ? null : List.of(step.required(), step.optional() & ~NOT_IN_THE_SHIM))
            .as("%s to %s", from, to)
            .isEqualTo(
                rule == null ? null : List.of(maskOf(rule, "required"), maskOf(rule, "optional")));
      }
    }
  }

  private static long maskOf(Object rule, String member) throws ReflectiveOperationException {
    return bitsOf((Collection<?>) opened(rule.getClass(), member).invoke(rule));
  }

  private static long bitsOf(Collection<?> names) {
    return names.stream()
        .mapToLong(name -> Vocabulary.QP_ATTRIBUTES.valueOf(name.toString()))
        .sum();
  }

  private static Method opened(Class<?> owner, String name, Class<?>... parameters)
      throws NoSuchMethodException {
    Method method = owner.getDeclaredMethod(name, parameters);
    method.setAccessible(true);
    return method;
  }
}
