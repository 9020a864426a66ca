package io.verbscope.agent.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbscope.agent.probe.Verb;
import io.verbscope.events.EventType;
import io.verbscope.events.catalog.Catalog;
import io.verbscope.verbs.internal.Ibv;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LibibverbsTableTest {
  @Test
  void everyCallOfTheShimHasOneDecoderAndOneEvent() {
    List<String> shimCalls =
        Stream.of(Ibv.class.getMethods())
            .map(Method::getName)
            .filter(name -> name.startsWith("ibv_"))
            .toList();
    List<EventType> decoded = new LibibverbsTable().verbs().stream().map(Verb::type).toList();

    assertThat(decoded).extracting(EventType::call).containsExactlyInAnyOrderElementsOf(shimCalls);
    assertThat(decoded)
        .containsExactlyInAnyOrderElementsOf(
            Catalog.all().stream().filter(EventType::isCall).toList());
  }
}
