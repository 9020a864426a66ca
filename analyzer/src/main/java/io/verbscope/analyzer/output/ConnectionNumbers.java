package io.verbscope.analyzer.output;

import static java.util.Objects.requireNonNull;

import io.verbscope.analyzer.input.Source;
import io.verbscope.analyzer.trace.QueuePair;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers a trace's connections from 1, for requests that come from a second reading. */
final class ConnectionNumbers {
  private record End(Source source, int index) {
    End(QueuePair queuePair) {
      this(queuePair.process().source(), queuePair.index());
    }
  }

  private final Map<End, Integer> numbers = new HashMap<>();

  ConnectionNumbers(List<List<QueuePair>> connections) {
    for (int i = 0; i < connections.size(); i++) {
      for (QueuePair end : connections.get(i)) {
        numbers.put(new End(end), i + 1);
      }
    }
  }

  int of(QueuePair queuePair) {
    return requireNonNull(numbers.get(new End(queuePair)));
  }
}
