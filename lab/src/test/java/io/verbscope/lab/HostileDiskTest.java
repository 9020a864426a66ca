package io.verbscope.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.verbscope.journal.format.RingFolder;
import io.verbscope.journal.format.SmallFiles;
import io.verbscope.lab.MarathonRun.Tally;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The built agent on the test double, with real file systems that are full or do not answer. */
@ResourceLock(Lanes.HOST)
class HostileDiskTest {
  private static final String WITH_PAGES_FREE =
      """
      mkdir out && mount -t tmpfs -o size=4m none out
      head -c $((4096 * (1024 - %d))) /dev/zero >out/ballast
      "$@" && cp -R out kept && umount out && mv kept/* out
      """;
  private static final String ON_FUSE =
      """
      mkdir real out
      bindfs -f --no-allow-other real out </dev/null >/dev/null &
      echo $! >server
      until mountpoint -q out; do kill -0 $! || exit 9; sleep 0.05; done
      [ "$AT_FIRST" = running ] || kill -STOP $!
      "$@"
      status=$?
      kill -KILL $!
      umount -l out && rmdir out && mv real out && exit $status
      """;
  private static final String CAUSE = "local-protection lkey-deregistered";

  @TempDir Path folder;

  /** It fills at the manifest, at the journal's first header, or soon after. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 40})
  void aDiskThatFillsAtTheStartCostsNoRecordOnceThereIsRoom(int pages) throws Exception {
    try (MarathonRun run =
        new MarathonRun(folder, mounting(WITH_PAGES_FREE.formatted(pages)), "")) {
      run.tell("post 15000", "fail-quiet");
      run.service.awaitWarning("No space left");
      Files.delete(outOf(run).resolve("ballast"));
      run.finish();

      assertThat(run.tally()).isEqualTo(new Tally(30_000, 4));
      assertThat(causesIn(run.recording())).containsExactly(CAUSE);
    }
  }

  @Test
  void aFullDiskEndsTheJfrFileAndNotTheJvm() throws Exception {
    List<String> wrapper = mounting(WITH_PAGES_FREE.formatted(1000));
    try (MarathonRun run = new MarathonRun(folder, wrapper, "jfr=on,overflow=block")) {
      run.tell("post 120000");
      run.service.awaitWarning("no more is written to recording.jfr");
      run.tell("post 1000");
      run.finish();

      assertThat(RecordingFile.readAllEvents(run.recording().resolve("recording.jfr")))
          .hasSizeGreaterThan(10_000);
    }
  }

  @Test
  void anOutThatNeverAnswersHoldsUpNothingAndTheRingsHaveTheError() throws Exception {
    try (MarathonRun run = onFuse("paused", "jfr=on,overflow=block")) {
      run.tell("post 200000", "churn 100", "fail-quiet");

      String last = run.finish().getLast();
      assertThat(last).contains("its last records are in " + RingFolder.PARENT);
      Path rings = Path.of(last.substring(last.indexOf('/')));
      assertThat(causesIn(rings)).contains(CAUSE);
      SmallFiles.deleteTree(rings);
    }
  }

  @Test
  void afterAPauseOfOutEveryCallIsReadOrCounted() throws Exception {
    try (MarathonRun run = onFuse("running", "overflow=block")) {
      run.tell("post 1000");
      signalServer("-STOP");
      run.tell("post 200000", "fail-quiet");
      signalServer("-CONT");
      run.finish();

      assertThat(run.tally().all()).isEqualTo(run.returned() + 4);
      assertThat(causesIn(run.recording())).containsExactlyInAnyOrder(CAUSE, "recording-gap -");
    }
  }

  @Test
  void exitDoesNotWaitForAnOutThatHasPaused() throws Exception {
    try (MarathonRun run = onFuse("running", "jfr=on")) {
      run.tell("post 1000");
      signalServer("-STOP");
      run.tell("fail-quiet");

      assertThat(run.finish().getLast()).contains("the recording could not be ended");
      assertThat(causesIn(run.recording())).contains(CAUSE);
    }
  }

  @Test
  void filesThatAreCutUnderTheAgentFaultNobody() throws Exception {
    try (MarathonRun run = new MarathonRun(folder, "overflow=block")) {
      run.tell("post 200000");
      try (Stream<Path> files = Files.walk(run.recording())) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          FileChannel.open(file, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)
              .close();
        }
      }
      run.tell("post 200000");
      run.service.awaitWarning("it is begun again");
      run.tell("fail-new");
      run.finish();

      // What was cut may have made the key valid again.
      assertThat(causesIn(run.recording()))
          .containsExactly("local-protection -", "recording-gap -");
    }
  }

  @Test
  void scarceSharedMemoryIsLeftToTheApplication() throws Exception {
    List<String> wrapper = mounting("mount -t tmpfs -o size=1m none /dev/shm && exec \"$@\"");
    try (MarathonRun run = new MarathonRun(folder, wrapper, "overflow=block")) {
      run.tell("post 100000");

      assertThat(Path.of("/proc/" + run.service.pid() + "/root/dev/shm")).isEmptyDirectory();
      assertThat(run.finish()).isEmpty();
      assertThat(run.tally()).isEqualTo(new Tally(200_000, 0));
    }
  }

  private MarathonRun onFuse(String atFirst, String options) throws Exception {
    assumeTrue(Files.isWritable(Path.of("/dev/fuse")), "this machine has no FUSE");
    return new MarathonRun(folder, mounting("AT_FIRST=" + atFirst + "\n" + ON_FUSE), options);
  }

  private void signalServer(String signal) throws Exception {
    String pid = Files.readString(folder.resolve("server")).strip();
    Ran.onHost(folder, "sh", "-c", "kill " + signal + " " + pid).quietly();
  }

  private Path outOf(MarathonRun run) throws IOException {
    return Path.of("/proc/" + run.service.pid() + "/root" + folder.toRealPath(), "out");
  }

  private static List<String> mounting(String script) {
    return List.of("unshare", "--map-root-user", "--mount", "sh", "-c", script, "-");
  }

  private static List<String> causesIn(Path recording) throws IOException {
    return Ran.findings(recording).stream().map(one -> Ran.valuesOf(one, "kind cause")).toList();
  }
}
