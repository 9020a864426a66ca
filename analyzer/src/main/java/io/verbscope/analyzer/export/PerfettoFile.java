package io.verbscope.analyzer.export;

import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes tracks and slices as Perfetto's {@code TracePacket}s, in any order of time. The constants
 * are the numbers of fields in {@code perfetto_trace.proto}.
 */
final class PerfettoFile {
  private static final int TRACE_PACKET = 1;

  private static final int PACKET_TIMESTAMP = 8;
  private static final int PACKET_SEQUENCE_ID = 10;
  private static final int PACKET_TRACK_EVENT = 11;
  private static final int PACKET_INTERNED_DATA = 12;
  private static final int PACKET_SEQUENCE_FLAGS = 13;
  private static final int PACKET_TRACK_DESCRIPTOR = 60;
  private static final int STATE_CLEARED = 1;
  private static final int NEEDS_STATE = 2;

  private static final int TRACK_UUID = 1;
  private static final int TRACK_NAME = 2;
  private static final int TRACK_PROCESS = 3;
  private static final int TRACK_PARENT = 5;
  private static final int PROCESS_PID = 1;
  private static final int PROCESS_NAME = 6;

  private static final int EVENT_ANNOTATION = 4;
  private static final int EVENT_TYPE = 9;
  private static final int EVENT_NAME_ID = 10;
  private static final int EVENT_TRACK = 11;
  private static final int EVENT_FLOW = 47;
  private static final int EVENT_ENDING_FLOW = 48;
  private static final int SLICE_BEGIN = 1;
  private static final int SLICE_END = 2;
  private static final int INSTANT = 3;

  private static final int ANNOTATION_NAME_ID = 1;
  private static final int ANNOTATION_UNSIGNED = 3;
  private static final int ANNOTATION_SIGNED = 4;
  private static final int ANNOTATION_TEXT = 6;
  private static final int ANNOTATION_POINTER = 7;

  private static final int INTERNED_EVENT_NAME = 2;
  private static final int INTERNED_ANNOTATION_NAME = 3;
  private static final int INTERNED_ID = 1;
  private static final int INTERNED_TEXT = 2;

  private final OutputStream out;
  private final Map<String, Integer> eventNames = new HashMap<>();
  private final Map<String, Integer> annotationNames = new HashMap<>();
  private final Protobuf newNames = new Protobuf();
  private final Protobuf annotation = new Protobuf();
  private final Protobuf event = new Protobuf();
  private final Protobuf packet = new Protobuf();
  private final Protobuf trace = new Protobuf();
  private long tracks;
  private boolean begun;

  PerfettoFile(OutputStream out) {
    this.out = out;
  }

  /** Returns its track. */
  long process(int pid, String name) throws IOException {
    Protobuf process = new Protobuf().number(PROCESS_PID, pid).text(PROCESS_NAME, name);
    return describe(new Protobuf().message(TRACK_PROCESS, process));
  }

  /** Perfetto shows the tracks of one parent and name as one. */
  long track(long parent, String name) throws IOException {
    return describe(new Protobuf().number(TRACK_PARENT, parent).text(TRACK_NAME, name));
  }

  /** Starts to describe a slice, which {@link #begin} or {@link #instant} writes. */
  void slice(String name) {
    event.clear().number(EVENT_NAME_ID, intern(name, eventNames, INTERNED_EVENT_NAME));
  }

  void unsigned(String name, @Nullable Long value) {
    annotate(name, ANNOTATION_UNSIGNED, value);
  }

  void signed(String name, @Nullable Long value) {
    annotate(name, ANNOTATION_SIGNED, value);
  }

  void pointer(String name, @Nullable Long value) {
    annotate(name, ANNOTATION_POINTER, value);
  }

  void text(String name, @Nullable String value) {
    if (value != null) {
      event.message(EVENT_ANNOTATION, annotationNamed(name).text(ANNOTATION_TEXT, value));
    }
  }

  void arrowFromHere(long arrow) {
    event.fixed64(EVENT_FLOW, arrow);
  }

  void arrowToHere(long arrow) {
    event.fixed64(EVENT_ENDING_FLOW, arrow);
  }

  void begin(long track, long time) throws IOException {
    writeEvent(SLICE_BEGIN, track, time);
  }

  void instant(long track, long time) throws IOException {
    writeEvent(INSTANT, track, time);
  }

  void end(long track, long time) throws IOException {
    event.clear();
    writeEvent(SLICE_END, track, time);
  }

  private void annotate(String name, int kind, @Nullable Long value) {
    if (value != null) {
      event.message(EVENT_ANNOTATION, annotationNamed(name).number(kind, value));
    }
  }

  private Protobuf annotationNamed(String name) {
    int id = intern(name, annotationNames, INTERNED_ANNOTATION_NAME);
    return annotation.clear().number(ANNOTATION_NAME_ID, id);
  }

  private int intern(String name, Map<String, Integer> known, int table) {
    Integer id = known.get(name);
    if (id == null) {
      id = known.size() + 1;
      known.put(name, id);
      newNames.message(table, new Protobuf().number(INTERNED_ID, id).text(INTERNED_TEXT, name));
    }
    return id;
  }

  private long describe(Protobuf track) throws IOException {
    packet.clear().message(PACKET_TRACK_DESCRIPTOR, track.number(TRACK_UUID, ++tracks));
    writePacket();
    return tracks;
  }

  private void writeEvent(int type, long track, long time) throws IOException {
    event.number(EVENT_TYPE, type).number(EVENT_TRACK, track);
    packet.clear().number(PACKET_TIMESTAMP, time).message(PACKET_TRACK_EVENT, event);
    if (!newNames.isEmpty()) {
      packet.message(PACKET_INTERNED_DATA, newNames);
      newNames.clear();
    }
    writePacket();
  }

  private void writePacket() throws IOException {
    packet.number(PACKET_SEQUENCE_ID, 1);
    packet.number(PACKET_SEQUENCE_FLAGS, begun ? NEEDS_STATE : STATE_CLEARED);
    begun = true;
    trace.clear().message(TRACE_PACKET, packet).writeTo(out);
  }
}
