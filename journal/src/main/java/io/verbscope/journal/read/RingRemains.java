package io.verbscope.journal.read;

import io.verbscope.events.Event;
import io.verbscope.journal.format.DamagedDataException;
import io.verbscope.journal.format.Layout;
import io.verbscope.journal.format.ReusedEvents;
import io.verbscope.journal.format.Ring;
import io.verbscope.journal.format.RingCodec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The records that were still in a ring when its process died, or when its folder was copied. */
final class RingRemains {
  private final List<Segment> segments = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();
  private @Nullable Long latestTime;

  RingRemains(Path file, JournalIndex journal) throws IOException {
    latestTime = journal.latestTime();
    String name = Layout.RINGS + "/" + file.getFileName();
    try {
      salvage(Ring.open(snapshot(file)), journal, name);
    } catch (NoSuchFileException gone) {
      problems.add("the process ended while its recording was opened; run the command again");
    } catch (DamagedDataException e) {
      lost(true, name + " is damaged: " + e.getMessage());
    }
  }

  List<Segment> segments() {
    return segments;
  }

  List<String> problems() {
    return problems;
  }

  // Outside the heap, and a copy, since a running process goes on writing. The header is read
  // before the records, so those that it counts are there unless they were overwritten, which
  // shows.
  private static ByteBuffer snapshot(Path file) throws IOException, DamagedDataException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
      if (channel.size() > Ring.HEADER_BYTES + Ring.MAX_BYTES) {
        throw new DamagedDataException("larger than any ring");
      }
      ByteBuffer copy = Ring.allocate((int) channel.size());
      int read = 0;
      while (copy.hasRemaining() && read >= 0) {
        read = channel.read(copy);
      }
      return copy.clear();
    }
  }

  private void salvage(Ring ring, JournalIndex journal, String name) throws DamagedDataException {
    long position = journal.endOf(ring.id());
    long end = ring.written();
    if (position > end) {
      return;
    }
    boolean overwritten = end - position > ring.capacity();
    if (overwritten) {
      position = Math.max(ring.drained(), end - ring.capacity());
    }
    Long before = latestTime;
    ReusedEvents scratch = new ReusedEvents();
    try {
      while (position < end) {
        position = addSegment(ring, position, end, scratch);
      }
    } finally {
      if (overwritten) {
        String problem =
            name
                + " has moved on from the journal, as when a running process's recording is copied";
        lost(before, ring.id() == Ring.CONTROL_RING_ID, problem);
      }
    }
    for (Event event : ring.lastWords()) {
      segments.add(Segment.of(event));
    }
  }

  // Keeps the sound records before any damage.
  private long addSegment(Ring ring, long start, long limit, ReusedEvents scratch)
      throws DamagedDataException {
    long position = start;
    long earliest = Long.MAX_VALUE;
    try {
      for (int records = 0; records < Segment.RECORDS && position < limit; records++) {
        Event event = RingCodec.read(ring, position, limit, scratch);
        position += RingCodec.wordsOf(event);
        earliest = Math.min(earliest, event.time());
        latestTime = Math.max(event.time(), Objects.requireNonNullElse(latestTime, Long.MIN_VALUE));
      }
    } finally {
      long end = position;
      if (end > start) {
        segments.add(new Segment(earliest, into -> load(ring, start, end, into)));
      }
    }
    return position;
  }

  private static void load(Ring ring, long start, long end, List<Event> into)
      throws DamagedDataException {
    long position = start;
    while (position < end) {
      Event event = RingCodec.read(ring, position, end, Event::new);
      position += RingCodec.wordsOf(event);
      into.add(event);
    }
  }

  private void lost(boolean controlPath, String problem) {
    lost(latestTime, controlPath, problem);
  }

  private void lost(@Nullable Long since, boolean controlPath, String problem) {
    problems.add(problem);
    if (latestTime != null) {
      segments.add(
          Segment.gap(
              Objects.requireNonNullElse(since, latestTime), latestTime, controlPath, problem));
    }
  }
}
