package io.verbscope.analyzer;

import io.verbscope.analyzer.export.JfrExport;
import io.verbscope.analyzer.input.InputException;
import io.verbscope.analyzer.input.Inputs;
import io.verbscope.analyzer.output.Filter;
import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import io.verbscope.events.Field;
import io.verbscope.events.catalog.RecorderEvents.StackText;
import io.verbscope.events.catalog.RecorderEvents.ThreadName;
import io.verbscope.journal.format.Manifest;
import io.verbscope.journal.write.HostFile;
import io.verbscope.journal.write.RecordingFolders;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** What the tests of exports and of JFR files share. */
final class Exports {
  static final long EPOCH_OFFSET = 1_800_000_000_000_000_000L;
  static final String HOSTILE = "=cmd|\"a\",b\n\u001b[2J \u00e9\ud83d\ude00";
  static final int ONE_CHUNK = Integer.MAX_VALUE;

  private Exports() {}

  static Inputs open(Path... paths) throws InputException {
    return Inputs.open(List.of(paths), _ -> {});
  }

  static List<Event> eventsOf(Path... paths) throws InputException, IOException {
    List<Event> events = new ArrayList<>();
    try (Inputs inputs = open(paths)) {
      inputs.read(sighting -> events.add(sighting.event()));
    }
    return events;
  }

  /** A recording of just these records, with their thread names and stacks. */
  static Path recordingOf(Path out, String application, String host, List<Event> events)
      throws IOException {
    List<Event> records = new ArrayList<>();
    for (Event event : events) {
      if (event.threadName() != null) {
        Event name = new Event(ThreadName.TYPE).reset(event.time(), 0);
        name.threadId(event.threadId());
        records.add(name.set(ThreadName.NAME, event.threadName()));
      }
      if (event.stack() != null) {
        event.set(Field.STACK_ID, records.size());
        Event text = new Event(StackText.TYPE).reset(event.time(), 0);
        records.add(text.set(StackText.ID, records.size()).set(StackText.FRAMES, event.stack()));
      }
      records.add(event);
    }
    Path folder =
        RecordingFolders.create(
            out, new Manifest(host, 7, application, "25", "0", "c", EPOCH_OFFSET));
    HostFile file = new HostFile(folder);
    file.append(records);
    file.close();
    return folder;
  }

  static Path jfrOf(Inputs inputs, Filter filter, Path file, int chunkBytes)
      throws InputException, IOException {
    try (inputs;
        OutputStream out = Files.newOutputStream(file)) {
      JfrExport.write(inputs, filter, out, chunkBytes);
    }
    return file;
  }

  /** Every field is set, and none to what JFR has for an absent one. */
  static Event filled(EventType type, long time, Random random) {
    Event event = new Event(type).reset(time, 2 + random.nextInt(1000));
    for (Field field : type.fields()) {
      switch (field.format()) {
        case HIDDEN, RECORD -> {}
        case BOOLEAN -> event.set(field, true);
        case TEXT -> event.set(field, HOSTILE + random.nextInt());
        case ADDRESS -> event.set(field, address(random));
        case SCATTER_LIST -> event.set(field, bytes(16 * random.nextInt(3), random));
        case BINARY -> event.set(field, bytes(random.nextInt(200), random));
        default -> event.set(field, (random.nextLong() >> random.nextInt(Long.SIZE)) & ~1L);
      }
    }
    return type.isCall() ? event.set(Field.ERRNO, 0) : event;
  }

  private static byte[] address(Random random) {
    byte[] address = bytes(random.nextInt(4) == 0 ? 4 : 16, random);
    if (address.length == 16 && random.nextBoolean()) {
      int from = random.nextBoolean() ? 0 : random.nextInt(10);
      Arrays.fill(address, from, 10, (byte) 0);
      Arrays.fill(address, 10, 12, (byte) (random.nextBoolean() ? 0xff : 0));
    }
    return address;
  }

  private static byte[] bytes(int length, Random random) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }
}
