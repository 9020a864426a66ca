package io.verbscope.journal;

import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import io.verbscope.events.Field;
import io.verbscope.events.catalog.WorkEvents.PostSend;
import io.verbscope.journal.format.Layout;
import io.verbscope.journal.format.Manifest;
import io.verbscope.journal.format.Ring;
import io.verbscope.journal.format.RingFolder;
import io.verbscope.journal.format.SmallFiles;
import io.verbscope.journal.read.EventReader;
import io.verbscope.journal.read.Recording;
import io.verbscope.journal.write.OwnFolder;
import io.verbscope.journal.write.Recorder;
import io.verbscope.journal.write.RecorderSettings;
import io.verbscope.journal.write.ThreadLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Makes and reads recordings for tests. */
final class Recordings {
  static final RecorderSettings SMALL_AND_DROPPING = new RecorderSettings(Ring.MIN_BYTES, false);
  static final RecorderSettings SMALL_AND_BLOCKING = new RecorderSettings(Ring.MIN_BYTES, true);

  private Recordings() {}

  static OwnFolder newFolder(Path out) throws IOException {
    Manifest process =
        new Manifest("host", ProcessHandle.current().pid(), "Test", "25", "0", "clock", 0);
    OwnFolder folder = new OwnFolder(out, process, Map.of());
    folder.make();
    return folder;
  }

  static Recorder recorder(OwnFolder folder, RecorderSettings settings) {
    return new Recorder(folder, settings, Recorder.Listener.NONE, Throwable::printStackTrace);
  }

  /** Where a recording's rings are while it is being made. */
  static Path ringsOf(Path folder) {
    return RingFolder.find(folder).resolve(Layout.RINGS);
  }

  /** For a test that does not end its recorder. */
  static void deleteRingsOf(Path folder) throws IOException {
    Path rings = RingFolder.find(folder);
    if (rings != null) {
      SmallFiles.deleteTree(rings);
    }
  }

  /** Records posts with the ids from {@code first} up to but not including {@code end}. */
  static void post(ThreadLog log, long first, long end) {
    Event event = new Event(PostSend.TYPE);
    for (long id = first; id < end; id++) {
      long start = log.beginPost(PostSend.TYPE);
      log.end();
      log.recordCall(event.reset(start, 0).set(Field.ERRNO, 0).set(PostSend.REQUEST.wrId(), id));
    }
  }

  static List<Event> read(Path folder) throws IOException {
    List<Event> events = new ArrayList<>();
    EventReader reader = Recording.open(folder).events();
    for (Event event = reader.next(); event != null; event = reader.next()) {
      events.add(event);
    }
    return events;
  }

  static List<Event> ofType(List<Event> events, EventType type) {
    return events.stream().filter(event -> event.is(type)).toList();
  }

  static List<Long> postIds(List<Event> events) {
    return ofType(events, PostSend.TYPE).stream()
        .map(event -> event.get(PostSend.REQUEST.wrId()))
        .toList();
  }

  static List<Long> ids(long first, long end) {
    return LongStream.range(first, end).boxed().toList();
  }

  static List<Path> files(Path folder, String suffix) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(file -> Files.isRegularFile(file) && file.toString().endsWith(suffix))
          .sorted()
          .toList();
    }
  }

  static void copy(Path from, Path to) throws IOException {
    for (Path file : files(from, "")) {
      Path target = to.resolve(from.relativize(file));
      Files.createDirectories(target.getParent());
      Files.copy(file, target, StandardCopyOption.REPLACE_EXISTING);
    }
  }
}
