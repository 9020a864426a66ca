package io.verbscope.journal.write;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** The threads that have made calls, until the drain has seen them end. */
final class KnownThreads {
  // It takes no lock, on which a virtual thread could lose its carrier.
  private final Queue<Thread> newcomers = new ConcurrentLinkedQueue<>();
  // For the drain alone.
  private final Map<Long, Thread> byId = new HashMap<>();

  void add(Thread thread) {
    newcomers.add(thread);
  }

  @Nullable Thread withId(long id) {
    welcome();
    return byId.get(id);
  }

  List<Long> ended() {
    welcome();
    List<Long> ended = new ArrayList<>();
    for (Map.Entry<Long, Thread> known : byId.entrySet()) {
      if (!known.getValue().isAlive()) {
        ended.add(known.getKey());
      }
    }
    return ended;
  }

  void forget(List<Long> ids) {
    ids.forEach(byId::remove);
  }

  void clear() {
    newcomers.clear();
    byId.clear();
  }

  private void welcome() {
    for (Thread thread = newcomers.poll(); thread != null; thread = newcomers.poll()) {
      byId.put(thread.getId(), thread);
    }
  }
}
