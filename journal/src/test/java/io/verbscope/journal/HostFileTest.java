package io.verbscope.journal;

import static io.verbscope.journal.Recordings.newFolder;
import static io.verbscope.journal.Recordings.ofType;
import static io.verbscope.journal.Recordings.read;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbscope.events.Event;
import io.verbscope.events.catalog.HostEvents.HostGap;
import io.verbscope.events.catalog.ProcessEvents.Heartbeat;
import io.verbscope.events.catalog.RecorderEvents.Gap;
import io.verbscope.journal.format.Layout;
import io.verbscope.journal.read.Recording;
import io.verbscope.journal.write.HostFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostFileTest {
  @TempDir Path out;

  @Test
  void aRecordingWithNothingElseGivesEveryRecordInOrder() throws IOException {
    Path folder = newFolder(out).path();
    HostFile file = new HostFile(folder);
    file.append(heartbeats(0, 3000));
    file.append(List.of());
    file.append(heartbeats(3000, 3001));

    assertThat(read(folder)).extracting(Event::time).isEqualTo(Recordings.ids(0, 3001));
    assertThat(Recording.open(folder).problems()).isEmpty();
    assertThat(Recording.open(folder).owns(folder.toRealPath().resolve(Layout.HOST))).isTrue();
  }

  @Test
  void damageCostsItsBatchAndIsNoGapAmongTheCalls() throws IOException {
    Path folder = newFolder(out).path();
    HostFile file = new HostFile(folder);
    for (int time = 0; time < 3; time++) {
      file.append(heartbeats(time, time + 1));
    }
    byte[] bytes = Files.readAllBytes(folder.resolve(Layout.HOST));
    bytes[bytes.length / 2] ^= 1;
    Files.write(folder.resolve(Layout.HOST), bytes);

    List<Event> events = read(folder);
    assertThat(ofType(events, Heartbeat.TYPE)).extracting(Event::time).containsExactly(0L, 2L);
    assertThat(ofType(events, HostGap.TYPE)).hasSize(1);
    assertThat(ofType(events, Gap.TYPE)).isEmpty();
    assertThat(Recording.open(folder).problems()).singleElement().asString().contains(Layout.HOST);
  }

  private static List<Event> heartbeats(long first, long end) {
    return LongStream.range(first, end)
        .mapToObj(time -> new Event(Heartbeat.TYPE).reset(time, 0))
        .toList();
  }
}
