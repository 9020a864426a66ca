package io.verbscope.analyzer.clocks;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Pairs of times, a cause on one clock and its effect on another. Of many, it keeps the closest
 * pair of each stretch of time, and the latest.
 */
public final class Orders {
  private static final int MOST_KEPT = 64;

  record Order(long cause, long effect) {
    long slack() {
      return effect - cause;
    }
  }

  private Map<Long, Order> closest = new HashMap<>();
  private int stretchBits = 24;
  private @Nullable Order latest;
  private @Nullable Order recent;

  public void add(long cause, long effect) {
    Order order = new Order(cause, effect);
    if (latest == null || cause > latest.cause()) {
      latest = order;
    }
    // Most are no closer than one just before them.
    if (recent != null
        && stretchOf(recent) == stretchOf(order)
        && recent.slack() <= order.slack()) {
      return;
    }
    recent = keep(order);
    while (closest.size() > MOST_KEPT) {
      Collection<Order> known = closest.values();
      closest = new HashMap<>();
      stretchBits++;
      known.forEach(this::keep);
    }
  }

  List<Order> all() {
    List<Order> all = new ArrayList<>(closest.values());
    if (latest != null) {
      all.add(latest);
    }
    return all;
  }

  /** Returns the closest of its stretch. */
  private Order keep(Order order) {
    return closest.merge(
        stretchOf(order), order, (one, other) -> one.slack() <= other.slack() ? one : other);
  }

  private long stretchOf(Order order) {
    return order.cause() >> stretchBits;
  }
}
