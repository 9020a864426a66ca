package io.verbscope.analyzer.input.jfr;

import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import io.verbscope.events.EventType.Kind;
import io.verbscope.events.catalog.HostEvents.HostAddress;
import io.verbscope.events.catalog.HostEvents.HostGap;
import io.verbscope.events.catalog.HostEvents.HostGid;
import io.verbscope.events.catalog.HostEvents.HostInterface;
import io.verbscope.events.catalog.HostEvents.HostPkey;
import io.verbscope.events.catalog.HostEvents.HostPort;
import io.verbscope.events.catalog.HostEvents.PortCounter;
import io.verbscope.events.catalog.HostEvents.PortEvent;
import io.verbscope.events.catalog.ProcessEvents.ClockMapping;
import io.verbscope.events.catalog.ProcessEvents.GcPause;
import io.verbscope.events.catalog.ProcessEvents.Platform;
import io.verbscope.events.catalog.RecorderEvents.Gap;
import io.verbscope.events.catalog.RecorderEvents.RecordingStopped;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import jdk.jfr.consumer.RecordedEvent;
import org.jspecify.annotations.Nullable;

/**
 * Works out what a JFR file may lack, and says it in the records that a journal would have for it.
 * The analyzer then draws nothing from the absence of a call.
 */
final class Omissions {
  private static final long RECORDING_START_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final String NO_DATA_PATH =
      "the JFR file lacks successful posts and completions, which need verbscope.jfc or jfr=on";

  private static final String NO_END =
      "the JFR file was not ended in order, as after a crash, so it may lack the last posts and"
          + " completions";
  private static final Set<Integer> TABLES =
      Set.of(HostGid.TYPE.id(), HostPkey.TYPE.id(), HostAddress.TYPE.id());
  private static final Set<Integer> LINKS =
      Set.of(
          HostPort.TYPE.id(), HostInterface.TYPE.id(), PortEvent.TYPE.id(), PortCounter.TYPE.id());

  private final Chunks chunks;
  private final Map<Long, String> typeNames = new HashMap<>();
  private final List<Event> losses = new ArrayList<>();
  private final JdkPauses jdkPauses = new JdkPauses();
  // By the name of each event type that the file has settings of.
  private final Map<String, Boolean> isLeftOut = new TreeMap<>();
  private long first = Long.MAX_VALUE;
  private long last = Long.MIN_VALUE;
  private long caughtUp = Long.MIN_VALUE;
  private boolean hasAgentsStart;
  private boolean hasFirstRecordingsStart;
  private boolean recordsFromLaunch;
  private boolean hasFrequentEvents;
  private boolean hasUcx;

  Omissions(Chunks chunks, List<jdk.jfr.EventType> types) {
    this.chunks = chunks;
    types.forEach(type -> typeNames.put(type.getId(), type.getName()));
  }

  boolean hasRecords() {
    return first <= last;
  }

  void accept(Event event) {
    first = Math.min(first, event.time());
    last = Math.max(last, event.endTime());
    hasAgentsStart |= event.is(Platform.TYPE);
    hasUcx |= event.type().name().startsWith("Ucp");
    Kind kind = event.type().kind();
    hasFrequentEvents |= kind == Kind.STREAM || (kind == Kind.DATA && event.flags() == 0);
    if (event.is(ClockMapping.TYPE) && event.has(ClockMapping.STEP_NS)) {
      // Each chunk takes the time of day anew.
      losses.add(
          gap(
              event.time(),
              event.time(),
              true,
              "the clock was stepped, which disorders JFR's events"));
    }
  }

  /** The agent has handed JFR everything up to then. */
  void caughtUp(long time) {
    caughtUp = Math.max(caughtUp, time);
  }

  /** Takes one of the JDK's own events. They are there only if the settings ask for them. */
  void acceptJdks(RecordedEvent event) {
    switch (event.getEventType().getName()) {
      case JdkPauses.COLLECTION -> jdkPauses.collection(event);
      case JdkPauses.OPERATION -> jdkPauses.operation(event);
      case "jdk.ActiveSetting" ->
          isLeftOut.merge(
              typeNames.getOrDefault(event.getLong("id"), ""),
              leavesOut(event),
              Boolean::logicalOr);
      case "jdk.ActiveRecording" ->
          hasFirstRecordingsStart |=
              event.getLong("id") == 1
                  && chunks.start() - Decoder.nanosOf(event.getInstant("recordingStart"))
                      < RECORDING_START_NANOS;
      case "jdk.JVMInformation" -> {
        String flags = Objects.toString(event.getString("jvmArguments"));
        recordsFromLaunch = flags.contains("-XX:StartFlightRecording") && !flags.contains("delay=");
      }
      case "jdk.DataLoss" -> {
        long time = Decoder.nanosOf(event.getStartTime());
        losses.add(gap(time, time, true, "JFR dropped events"));
      }
      default -> {}
    }
  }

  /**
   * Without the host's first snapshot, a table's changes would pass for all of it, and the ports
   * that changed for all that UCX can use.
   */
  boolean wouldMislead(Event event) {
    return !hasAgentsStart
        && (TABLES.contains(event.type().id()) || (hasUcx && LINKS.contains(event.type().id())));
  }

  List<Event> records() {
    List<Event> records = new ArrayList<>(losses);
    long start = first - 1;
    long end = Math.max(last, caughtUp) + 1;
    if (!hasAgentsStart) {
      Event gap = new Event(HostGap.TYPE).reset(start, 0).set(HostGap.ENDED, true);
      records.add(gap.set(HostGap.REASON, "the JFR file lacks the first snapshot of the host"));
    }
    if (!hasAgentsStart && !(recordsFromLaunch && hasFirstRecordingsStart)) {
      String reason = "the JFR file begins later than the process, or its oldest part was dropped";
      records.add(gap(start, Math.max(start, chunks.start()), true, reason));
    }
    String lacking = firstLeftOut(Set.of(Kind.CONTROL, Kind.NOTICE));
    if (lacking != null) {
      records.add(gap(start, end, true, "JFR's settings leave out " + lacking));
    }
    if (!hasFrequentEvents || firstLeftOut(Set.of(Kind.DATA)) != null) {
      records.add(gap(start, end, false, NO_DATA_PATH));
    } else if (caughtUp < chunks.lastStart()) {
      records.add(gap(Math.max(start, caughtUp), end, false, NO_END));
    }
    if (!hasFrequentEvents || isLeftOut.getOrDefault(GcPause.TYPE.jfrName(), false)) {
      records.addAll(pausesOrGap(start, end));
    }
    // Whether the process then exited, was killed or ran on, the file does not say.
    records.add(new Event(RecordingStopped.TYPE).reset(end, 0));
    return records;
  }

  // Only a gap in the control path keeps the rules from concluding that there was no pause.
  private List<Event> pausesOrGap(long start, long end) {
    return isLeftOut.getOrDefault(JdkPauses.COLLECTION, true)
        ? List.of(gap(start, end, true, "the JFR file lacks the JVM's pauses"))
        : jdkPauses.records().stream().filter(pause -> pause.time() < end).toList();
  }

  private @Nullable String firstLeftOut(Set<Kind> kinds) {
    for (Map.Entry<String, Boolean> setting : isLeftOut.entrySet()) {
      EventType type = Decoder.typeNamed(setting.getKey());
      if (setting.getValue() && type != null && kinds.contains(type.kind())) {
        return setting.getKey();
      }
    }
    return null;
  }

  private static boolean leavesOut(RecordedEvent setting) {
    String value = setting.getString("value");
    return switch (setting.getString("name")) {
      case "enabled" -> !value.equals("true");
      case "threshold" -> !value.matches("0 ?[a-z]*");
      default -> false;
    };
  }

  private static Event gap(long from, long to, boolean controlPath, String reason) {
    Event gap = new Event(Gap.TYPE).reset(from, to - from);
    return gap.set(Gap.CONTROL_PATH, controlPath).set(Gap.REASON, reason);
  }
}
