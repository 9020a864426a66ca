package io.verbscope.events.catalog;

import static java.util.Objects.requireNonNull;

import io.verbscope.events.EventType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All event types, found in the groups that declare them. */
public final class Catalog {
  private static final List<Class<?>> GROUPS =
      List.of(
          RecorderEvents.class,
          DeviceEvents.class,
          MemoryEvents.class,
          QueueEvents.class,
          WorkEvents.class,
          PacketEvents.class);

  private static final @Nullable EventType[] BY_ID = collect();

  private Catalog() {}

  /** In the order of their ids. */
  public static List<EventType> all() {
    List<EventType> types = new ArrayList<>();
    for (EventType type : BY_ID) {
      if (type != null) {
        types.add(type);
      }
    }
    return types;
  }

  public static @Nullable EventType byId(long id) {
    return id >= 0 && id < BY_ID.length ? BY_ID[(int) id] : null;
  }

  private static @Nullable EventType[] collect() {
    @Nullable EventType[] byId = new EventType[EventType.ID_LIMIT];
    for (Class<?> group : GROUPS) {
      for (Class<?> declaration : group.getDeclaredClasses()) {
        EventType type = typeOf(declaration);
        if (byId[type.id()] != null) {
          throw new IllegalStateException(type + " has the id of " + byId[type.id()]);
        }
        byId[type.id()] = type;
      }
    }
    return byId;
  }

  private static EventType typeOf(Class<?> declaration) {
    try {
      return (EventType) requireNonNull(declaration.getField("TYPE").get(null));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(declaration + " declares no TYPE", e);
    }
  }
}
