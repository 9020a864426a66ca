package io.verbscope.cli.damage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbscope.journal.format.Layout;
import io.verbscope.journal.format.Ring;
import io.verbscope.journal.format.RingWriter;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each file of a recording, cut short or changed. */
class DamagedRecordingTest {
  private static final int BATCH_CHECKED_FROM = 8;
  private static final int RING_ID_AT = 16;
  private static final int RING_WRITTEN_AT = 64;
  private static final String CRASH_LOG =
      """
      # A fatal error has been detected by the Java Runtime Environment:
      #
      #  SIGSEGV (0xb) at pc=0x00007f5f94291a40, pid=4711, tid=4712
      #
      # Problematic frame:
      # C  [librxe-rdmav34.so+0x1a40]  rxe_post_send+0x20
      #
      Current thread (0x00007f5f8c02a000):  JavaThread "main"   [_thread_in_native, id=4712]
      """;

  @TempDir Path folder;
  private Path killed;
  private Job sound;

  @BeforeEach
  void recordAKilledProcess() throws Exception {
    killed = KilledProcess.record(folder.resolve("job"));
    sound = Job.read(killed);
    assertThat(sound.warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {KilledProcess.JOURNAL, KilledProcess.RING, Layout.HOST, Layout.MANIFEST})
  void damageToAKilledProcessesFileInventsNothing(String name) throws IOException {
    Path file = killed.resolve(name);
    byte[] bytes = Files.readAllBytes(file);
    Trials.run(
        name,
        40,
        random -> {
          // A ring's check is an exclusive-or, which two like changes can cancel.
          boolean isRing = name.equals(KilledProcess.RING);
          Files.write(
              file, isRing ? Damage.withoutPattern(bytes, random) : Damage.to(bytes, random));
          Salvage salvage = Salvage.of(killed, sound);
          // Nothing says how long the host's file was.
          if (!name.equals(Layout.HOST)) {
            salvage.assertNoSilentLoss();
          }
          if (!name.equals(Layout.MANIFEST)) {
            assertThat(salvage.kept()).isGreaterThanOrEqualTo(500);
          }
          sometimesRunACommand(killed, random);
        });
  }

  @Test
  void damageToAFinishedJournalInventsNothingAndIsNeverSilent() throws Exception {
    Path recording = shippedServer();
    Job whole = Job.read(recording);
    Path file = queueFileOf(recording);
    byte[] bytes = withoutPadding(Files.readAllBytes(file));
    int firstBatch = new String(bytes, ISO_8859_1).indexOf("VSB1") - Integer.BYTES;
    Trials.run(
        "finished journal",
        60,
        random -> {
          // Most of the file is Chronicle's index.
          int spared = random.nextInt(4) == 0 ? 0 : firstBatch;
          byte[] rest = Damage.to(Arrays.copyOfRange(bytes, spared, bytes.length), random);
          Files.write(
              file,
              ByteBuffer.allocate(spared + rest.length).put(bytes, 0, spared).put(rest).array());
          Salvage.of(recording, whole).assertNoSilentLoss();
          sometimesRunACommand(recording, random);
        });
  }

  @Test
  void aBatchThatIsWrongUnderASoundChecksumGivesAnAnswerOrOneLine() throws IOException {
    Path file = killed.resolve(KilledProcess.JOURNAL);
    byte[] bytes = Files.readAllBytes(file);
    int start = new String(bytes, ISO_8859_1).lastIndexOf("VSB1");
    int length =
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(start - Integer.BYTES);
    byte[] checked = Arrays.copyOfRange(bytes, start + BATCH_CHECKED_FROM, start + length);
    Trials.run(
        "forged batches",
        15,
        random -> {
          byte[] wrong = Damage.within(checked, random);
          CRC32C checksum = new CRC32C();
          checksum.update(wrong);
          ByteBuffer forged = ByteBuffer.wrap(bytes.clone()).order(ByteOrder.LITTLE_ENDIAN);
          forged.position(start + Integer.BYTES).putInt((int) checksum.getValue()).put(wrong);
          Files.write(file, forged.array());
          Commands.runSome(1, Commands.ON_RECORDS, killed, random);
        });
  }

  @Test
  void aFinishedJournalCutBetweenTwoBatchesIsNotTakenForAKill() throws Exception {
    Path recording = shippedServer();
    Job whole = Job.read(recording);
    Path file = queueFileOf(recording);
    String bytes = Files.readString(file, ISO_8859_1);
    for (int at = bytes.indexOf("VSB1"); at > 0; at = bytes.indexOf("VSB1", at + 1)) {
      Files.writeString(file, bytes.substring(0, at - Integer.BYTES), ISO_8859_1);
      assertThat(Salvage.of(recording, whole).told())
          .singleElement()
          .asString()
          .contains("ends early");
    }
  }

  @Test
  void aBatchIsReadWhateverTheWordBeforeItSays() throws Exception {
    Path recording = shippedServer();
    Job whole = Job.read(recording);
    Path file = queueFileOf(recording);
    byte[] bytes = Files.readAllBytes(file);
    bytes[new String(bytes, ISO_8859_1).lastIndexOf("VSB1") - 1] ^= (byte) 0x80;
    Files.write(file, bytes);

    assertThat(Salvage.of(recording, whole).lost()).isZero();
  }

  @Test
  void aRingThatIsMissingIsTold() throws IOException {
    Files.delete(killed.resolve(KilledProcess.RING));

    assertThat(Salvage.of(killed, sound).told()).singleElement().asString().contains("ends early");
  }

  @Test
  void aRingThatIsCutShortGivesTheRecordsThatItStillHas() throws IOException {
    try (RandomAccessFile ring =
        new RandomAccessFile(killed.resolve(KilledProcess.RING).toFile(), "rw")) {
      ring.setLength(ring.length() - 1000);
    }

    Salvage salvage = Salvage.of(killed, sound);
    assertThat(salvage.lost()).isBetween(9, 11);
    assertThat(salvage.told()).singleElement().asString().endsWith("2.ring is damaged: cut short");
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 12_000, 1L << 40})
  void aRingsRecordsAreReadWhateverItsHeaderSaysWasWritten(long position) throws IOException {
    setRingWord(RING_WRITTEN_AT, position);

    assertThat(Salvage.of(killed, sound).lost()).isZero();
  }

  @Test
  void aRingWithAnotherIdIsNotReadAsANewOne() throws IOException {
    setRingWord(RING_ID_AT, 3);

    assertThat(Salvage.of(killed, sound).told()).singleElement().asString().contains("is ring 3");
  }

  @ParameterizedTest
  @CsvSource({"1, 1024", "17, 16"})
  void ringsThatAreLargerThanTheHeapAreRead(int count, int mebibytes) throws Exception {
    int bytes = mebibytes << 20;
    for (int id = 3; id < 3 + count; id++) {
      try (RandomAccessFile sparse =
          new RandomAccessFile(killed.resolve("rings/" + id + ".ring").toFile(), "rw")) {
        ByteBuffer memory =
            sparse.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, Ring.HEADER_BYTES + bytes);
        new RingWriter(Ring.format(memory, id)).offer(KilledProcess.post(id), 0);
      }
    }

    assertThat(Job.read(killed).events()).hasSize(sound.events().size() + count);
  }

  @Test
  void aManifestThatLostItsLastDigitsIsRefused() throws IOException {
    Path manifest = killed.resolve(Layout.MANIFEST);
    Files.writeString(
        manifest, Files.readString(manifest).replace("offset_ns=0\n", "offset_ns=17"));

    assertThat(Commands.run("events", killed).err()).contains("recording.properties is cut short");
  }

  @Test
  void aDamagedCrashLogIsQuotedHarmlesslyOrIgnored() throws IOException {
    Path log =
        Files.writeString(killed.resolve("hs_err_pid" + KilledProcess.PID + ".log"), CRASH_LOG);
    assertThat(Commands.run("diagnose --json", killed).out()).contains("SIGSEGV", "rxe_post_send");
    Trials.run(
        "crash logs",
        10,
        random -> {
          Files.write(log, Damage.to(CRASH_LOG.getBytes(UTF_8), random));
          Commands.Result result =
              Commands.run(Damage.oneOf(random, "diagnose", "diagnose --json"), killed);
          assertThat(result.err()).isEmpty();
          assertThat(result.out()).isNotEmpty().doesNotContain("\u001b", "\0");
        });
  }

  private static void sometimesRunACommand(Path input, SplittableRandom random) throws IOException {
    Commands.runSome(random.nextInt(8) == 0 ? 1 : 0, Commands.ON_RECORDS, input, random);
  }

  private void setRingWord(int offset, long value) throws IOException {
    Path file = killed.resolve(KilledProcess.RING);
    ByteBuffer ring = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
    Files.write(file, ring.putLong(offset, value).array());
  }

  private Path shippedServer() throws IOException {
    return Folders.copy(
        Folders.SHIPPED_JOB.resolve("RegionServer-lab-139"), folder.resolve("server"));
  }

  private static Path queueFileOf(Path recording) throws IOException {
    return Folders.filesIn(recording.resolve(Layout.JOURNAL)).getFirst();
  }

  private static byte[] withoutPadding(byte[] file) {
    int end = file.length;
    while (file[end - 1] == 0) {
      end--;
    }
    return Arrays.copyOf(file, end + 64);
  }
}
