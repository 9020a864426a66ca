package io.verbscope.benchmarks;

import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import io.verbscope.events.catalog.RecorderEvents.Gap;
import io.verbscope.events.catalog.WorkEvents.EmptyPolls;
import io.verbscope.journal.read.EventReader;
import io.verbscope.journal.read.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What the journals in a folder hold. An agent that records nothing would be the quickest of all.
 *
 * @param calls the records of the data path that were written
 * @param pruned those of them that have made room since
 */
record Recorded(long calls, long pruned, long emptyPolls, long dropped) {
  static Recorded in(Path folder) throws IOException {
    long calls = 0;
    long pruned = 0;
    long emptyPolls = 0;
    long dropped = 0;
    for (Path recording : recordingsIn(folder)) {
      EventReader events = Recording.open(recording).events();
      for (Event event = events.next(); event != null; event = events.next()) {
        if (event.is(Gap.PRUNED)) {
          pruned += event.get(Gap.RECORDS);
        } else if (event.is(Gap.TYPE)) {
          dropped += Objects.requireNonNullElse(event.find(Gap.RECORDS), 0L);
        } else if (event.is(EmptyPolls.TYPE)) {
          emptyPolls += event.get(EmptyPolls.COUNT);
        } else if (event.type().kind() == EventType.Kind.DATA) {
          calls++;
        }
      }
    }
    return new Recorded(calls + pruned, pruned, emptyPolls, dropped);
  }

  static List<Path> recordingsIn(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.filter(Recording::isRecording).toList();
    }
  }
}
