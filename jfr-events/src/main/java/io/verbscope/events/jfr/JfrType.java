package io.verbscope.events.jfr;

import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import io.verbscope.events.EventType.Kind;
import io.verbscope.events.Field;
import java.util.ArrayList;
import java.util.List;
import jdk.jfr.AnnotationElement;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Enabled;
import jdk.jfr.EventFactory;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.ValueDescriptor;
import org.jspecify.annotations.Nullable;

/** The JFR event class derived from one event type. */
final class JfrType {
  private final List<JfrColumn> columns = new ArrayList<>();
  // By field index, and one more for the end.
  private final int[] firstColumns;
  private final boolean hasThread;
  private final EventFactory factory;
  private final jdk.jfr.EventType registered;
  private final java.lang.reflect.Field startTime;
  private final java.lang.reflect.Field duration;
  private final jdk.jfr.Event reused;
  private final long[] reusedNumbers;
  private long reusedPresent;

  /** With {@code failures}, the separate type that a data-path call's failures have. */
  JfrType(EventType type, boolean failures) throws ReflectiveOperationException {
    List<ValueDescriptor> descriptors = new ArrayList<>();
    firstColumns = new int[type.fields().size() + 1];
    for (Field field : type.fields()) {
      columns.addAll(JfrColumn.of(field));
      firstColumns[field.index() + 1] = columns.size();
    }
    for (JfrColumn column : columns) {
      descriptors.add(column.descriptor());
    }
    // JFR's own eventThread is whichever thread commits, and for the data path that is the drain.
    hasThread = JfrSchema.hasCallingThread(type);
    if (hasThread) {
      descriptors.add(JfrColumn.describe(Thread.class, "callingThread", "Calling Thread"));
    }
    factory = EventFactory.create(annotations(type, failures), descriptors);
    registered = factory.getEventType();
    startTime = injectedField("startTime");
    duration = injectedField("duration");
    reused = filledFrom(new Event(type));
    reusedNumbers = new long[type.fields().size()];
  }

  boolean isEnabled() {
    return registered.isEnabled();
  }

  jdk.jfr.Event fill(Event event, @Nullable Thread thread, TickClock clock)
      throws ReflectiveOperationException {
    jdk.jfr.Event filled = filledFrom(event);
    setThread(filled, thread);
    setTime(filled, event, clock);
    return filled;
  }

  /**
   * Commits the one event that this keeps, after setting only what differs from the last time: on
   * the data path that is a few of some thirty columns. For one thread.
   */
  void commitReused(Event event, @Nullable Thread thread, TickClock clock)
      throws ReflectiveOperationException {
    long changed =
        (event.present() ^ reusedPresent) | (event.present() & event.type().bytesFields());
    reusedPresent = event.present();
    for (long rest = reusedPresent; rest != 0; rest &= rest - 1) {
      int index = Long.numberOfTrailingZeros(rest);
      if (event.numberAt(index) != reusedNumbers[index]) {
        reusedNumbers[index] = event.numberAt(index);
        changed |= 1L << index;
      }
    }
    for (long rest = changed; rest != 0; rest &= rest - 1) {
      int index = Long.numberOfTrailingZeros(rest);
      setColumns(reused, event, firstColumns[index], firstColumns[index + 1]);
    }
    setThread(reused, thread);
    setTime(reused, event, clock);
    reused.commit();
    // It must not keep a thread that has ended, nor its class loader.
    setThread(reused, null);
  }

  private jdk.jfr.Event filledFrom(Event event) {
    jdk.jfr.Event filled = factory.newEvent();
    setColumns(filled, event, 0, columns.size());
    return filled;
  }

  private void setColumns(jdk.jfr.Event filled, Event event, int from, int until) {
    for (int i = from; i < until; i++) {
      filled.set(i, columns.get(i).value().apply(event));
    }
  }

  private void setThread(jdk.jfr.Event filled, @Nullable Thread thread) {
    if (hasThread) {
      filled.set(columns.size(), thread);
    }
  }

  private void setTime(jdk.jfr.Event filled, Event event, TickClock clock)
      throws ReflectiveOperationException {
    long end = clock.ticksAt(event.endTime());
    long start = clock.ticksAt(event.time());
    startTime.setLong(filled, start);
    // JFR takes 0 for "not ended yet", and would measure up to the commit.
    duration.setLong(filled, Math.max(1, end - start));
  }

  private java.lang.reflect.Field injectedField(String name) throws NoSuchFieldException {
    java.lang.reflect.Field field = factory.newEvent().getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  static List<AnnotationElement> annotations(EventType type, boolean failures) {
    boolean onCallingThread = failures || type.kind() == Kind.CONTROL;
    return List.of(
        new AnnotationElement(Name.class, failures ? type.jfrFailureName() : type.jfrName()),
        new AnnotationElement(Label.class, failures ? type.label() + " Error" : type.label()),
        new AnnotationElement(Description.class, type.description()),
        new AnnotationElement(
            Category.class, new String[] {"RDMA", failures ? "Errors" : type.category()}),
        new AnnotationElement(StackTrace.class, onCallingThread),
        new AnnotationElement(Enabled.class, onCallingThread || type.kind() == Kind.NOTICE));
  }
}
