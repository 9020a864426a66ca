package io.verbscope.lab;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbscope.events.Event;
import io.verbscope.events.Field;
import io.verbscope.events.catalog.RecorderEvents.Gap;
import io.verbscope.events.catalog.WorkEvents.Completion;
import io.verbscope.events.catalog.WorkEvents.PostSend;
import io.verbscope.journal.read.EventReader;
import io.verbscope.journal.read.Recording;
import io.verbscope.lab.apps.Marathon;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A {@link Marathon} under the agent, in a folder, with its recording under {@code out} there. */
final class MarathonRun implements AutoCloseable {
  // The quiet connection's post and poll.
  private static final int CALLS_AT_START = 2;

  final Service service;
  private final Path folder;

  /** How many of the main connection's calls were read, and how many gaps count. */
  record Tally(long read, long counted) {
    long all() {
      return read + counted;
    }
  }

  MarathonRun(Path folder, String options, String... flags) throws Exception {
    this(folder, List.of(), options, flags);
  }

  MarathonRun(Path folder, List<String> wrapper, String options, String... flags) throws Exception {
    this.folder = folder;
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(Ran.strings(Checkout.JAVA, Checkout.NATIVE_ACCESS, InstantVerbs.flag()));
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx64m"));
    command.addAll(List.of(flags));
    command.addAll(List.of(Checkout.agent("out=out," + options), "-cp", Checkout.APPS));
    command.add(Marathon.class.getName());
    service = new Service(folder, command);
  }

  void tell(String... commands) throws IOException {
    for (String command : commands) {
      assertThat(service.ask(command))
          .as("%s, with %s", command, service.warnings())
          .isEqualTo("done");
    }
  }

  /** Ends it in good order, and returns its warnings. */
  List<String> finish() throws IOException, InterruptedException {
    assertThat(service.finish()).isZero();
    return service.warnings();
  }

  Path recording() throws IOException {
    return Checkout.find(folder.resolve("out"), "Marathon-");
  }

  long returned() throws IOException {
    byte[] word = Files.readAllBytes(folder.resolve("returned"));
    return ByteBuffer.wrap(word).order(ByteOrder.nativeOrder()).getLong();
  }

  /** Checks that each call is read once, in order, after a gap for exactly those that are not. */
  Tally tally() throws IOException {
    Recording recording = Recording.open(recording());
    assertThat(recording.problems()).isEmpty();
    EventReader events = recording.events();
    long read = 0;
    long counted = -CALLS_AT_START;
    for (Event event = events.next(); event != null; event = events.next()) {
      Field id = event.is(PostSend.TYPE) ? PostSend.REQUEST.wrId() : Completion.WR_ID;
      if (event.is(Gap.TYPE)) {
        assertThat(event.get(Gap.CONTROL_PATH)).as("%s", event).isZero();
        counted += event.get(Gap.RECORDS);
      } else if (event.is(PostSend.TYPE) || event.is(Completion.TYPE)) {
        if (!event.isEntry() && event.get(id) < Marathon.FIRST_ID) {
          counted++;
        } else if (!event.isEntry()) {
          long place = 2 * (event.get(id) - Marathon.FIRST_ID) + (event.is(PostSend.TYPE) ? 0 : 1);
          if (place != read++ + counted) {
            throw new AssertionError(
                event + " follows " + (read - 1) + " calls and gaps of " + counted);
          }
        }
      }
    }
    return new Tally(read, counted);
  }

  static long bytesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.mapToLong(file -> file.toFile().length()).sum();
    }
  }

  @Override
  public void close() {
    service.close();
  }
}
