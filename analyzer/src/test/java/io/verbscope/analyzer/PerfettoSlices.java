package io.verbscope.analyzer;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a Perfetto trace with Google's parser, by the field numbers of perfetto_trace.proto. */
final class PerfettoSlices {
  static final long UNENDED = Long.MAX_VALUE;

  record Slice(
      long lane,
      String track,
      String name,
      long start,
      long end,
      List<Long> arrowsOut,
      List<Long> arrowsIn) {
    Slice endingAt(long time) {
      return new Slice(lane, track, name, start, time, arrowsOut, arrowsIn);
    }
  }

  final List<Slice> slices = new ArrayList<>();
  final List<Long> pids = new ArrayList<>();
  private final Map<Long, String> tracks = new HashMap<>();
  private final Map<Long, String> names = new HashMap<>();

  PerfettoSlices(byte[] trace) throws IOException {
    for (UnknownFieldSet packet : messages(UnknownFieldSet.parseFrom(trace), 1)) {
      for (UnknownFieldSet interned : messages(packet, 12)) {
        for (UnknownFieldSet name : messages(interned, 2)) {
          names.put(number(name, 1), text(name, 2));
        }
      }
      for (UnknownFieldSet track : messages(packet, 60)) {
        addTrack(track);
      }
      for (UnknownFieldSet event : messages(packet, 11)) {
        addEvent(event, number(packet, 8));
      }
    }
  }

  /** Each as "the name at its tail, that one's start, the name at its head, that one's start". */
  List<String> arrows() {
    List<String> arrows = new ArrayList<>();
    for (Slice head : slices) {
      for (long id : head.arrowsIn) {
        List<Slice> tails = slices.stream().filter(tail -> tail.arrowsOut.contains(id)).toList();
        assertThat(tails).hasSize(1);
        Slice tail = tails.getFirst();
        arrows.add(tail.name + "@" + tail.start + " > " + head.name + "@" + head.start);
      }
    }
    return arrows;
  }

  private void addTrack(UnknownFieldSet track) throws IOException {
    if (track.hasField(3)) {
      UnknownFieldSet process = messages(track, 3).getFirst();
      pids.add(number(process, 1));
      tracks.put(number(track, 1), text(process, 6));
    } else {
      tracks.put(number(track, 1), tracks.get(number(track, 5)) + "/" + text(track, 2));
    }
  }

  private void addEvent(UnknownFieldSet event, long time) {
    long lane = number(event, 11);
    long type = number(event, 9);
    if (type == 2) {
      assertThat(slices.getLast().lane).isEqualTo(lane);
      slices.add(slices.removeLast().endingAt(time));
      return;
    }
    assertThat(slices)
        .as("slices on one lane do not overlap")
        .noneMatch(other -> other.lane == lane && other.end > time);
    slices.add(
        new Slice(
            lane,
            tracks.get(lane),
            names.get(number(event, 10)),
            time,
            type == 1 ? UNENDED : time,
            event.getField(47).getFixed64List(),
            event.getField(48).getFixed64List()));
  }

  private static List<UnknownFieldSet> messages(UnknownFieldSet message, int field)
      throws IOException {
    List<UnknownFieldSet> parsed = new ArrayList<>();
    for (ByteString bytes : message.getField(field).getLengthDelimitedList()) {
      parsed.add(UnknownFieldSet.parseFrom(bytes));
    }
    return parsed;
  }

  private static long number(UnknownFieldSet message, int field) {
    return message.getField(field).getVarintList().getFirst();
  }

  private static String text(UnknownFieldSet message, int field) {
    return message.getField(field).getLengthDelimitedList().getFirst().toStringUtf8();
  }
}
