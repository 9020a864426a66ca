package io.verbscope.analyzer.input.jfr;

import io.verbscope.events.Event;
import io.verbscope.events.catalog.ProcessEvents.GcPause;
import io.verbscope.events.catalog.ProcessEvents.OtherPause;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import jdk.jfr.consumer.RecordedEvent;

/** The JVM's pauses by the JDK's own events, for a file whose settings leave out the agent's. */
final class JdkPauses {
  static final String COLLECTION = "jdk.GCPhasePause";
  static final String OPERATION = "jdk.ExecuteVMOperation";

  private final NavigableMap<Long, Event> collections = new TreeMap<>();
  private final List<Event> operations = new ArrayList<>();

  void collection(RecordedEvent recorded) {
    Event pause = Decoder.timed(GcPause.TYPE, recorded);
    collections.put(pause.time(), pause.set(GcPause.OPERATION, recorded.getString("name")));
  }

  void operation(RecordedEvent recorded) {
    if (recorded.getBoolean("safepoint")) {
      Event pause = Decoder.timed(OtherPause.TYPE, recorded);
      operations.add(pause.set(OtherPause.OPERATION, recorded.getString("operation")));
    }
  }

  List<Event> records() {
    List<Event> pauses = new ArrayList<>(collections.values());
    operations.stream().filter(operation -> !isCollection(operation)).forEach(pauses::add);
    return pauses;
  }

  private boolean isCollection(Event operation) {
    Map.Entry<Long, Event> next = collections.ceilingEntry(operation.time());
    return next != null && next.getKey() < operation.endTime();
  }
}
