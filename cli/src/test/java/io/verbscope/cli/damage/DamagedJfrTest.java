package io.verbscope.cli.damage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** JFR has no checksums, so damage may reach the analysis as any value. */
class DamagedJfrTest {
  private static final int MAJOR_VERSION_AT = 4;
  private static final int METADATA_OFFSET_AT = 24;
  private static final int FIRST_EVENT_AT = 68;
  private static final int EVENTS_BYTES = 3000;

  @TempDir static Path folder;
  private static Path file;
  private static byte[] sound;

  @BeforeAll
  static void exportTheClient() throws IOException {
    file = folder.resolve("client.jfr");
    Commands.run(
        "export --format jfr -o " + file, Folders.SHIPPED_JOB.resolve("RegionClient-lab-138"));
    sound = Files.readAllBytes(file);
  }

  @Test
  void damageGivesAnAnswerOrOneLine() {
    Trials.run(
        "JFR files",
        15,
        random -> {
          byte[] damaged = Damage.to(sound, random);
          // Most of so small a file is the description of its types.
          if (random.nextBoolean()) {
            byte[] events = Damage.within(Arrays.copyOf(sound, EVENTS_BYTES), random);
            damaged = ByteBuffer.wrap(sound.clone()).put(events).array();
          }
          Commands.runSome(1, Commands.ON_RECORDS, Files.write(file, damaged), random);
        });
  }

  @Test
  void theChunksBeforeADamagedOneAreRead() throws Exception {
    Job firstChunk = Job.read(Files.write(file, sound));
    ByteBuffer two = ByteBuffer.allocate(2 * sound.length).put(sound).put(sound);
    Files.write(file, two.putLong(sound.length + METADATA_OFFSET_AT, 100).array());

    Salvage salvage = Salvage.of(file, firstChunk);
    assertThat(salvage.lost()).isZero();
    assertThat(salvage.told())
        .containsExactly(file + ": is damaged; only its first " + sound.length + " bytes are read");
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void anEventWhoseSizeLeadsBackwardsIsRefused() throws IOException {
    byte[] damaged = sound.clone();
    // A size of 1, and then one of -1.
    Arrays.fill(damaged, FIRST_EVENT_AT + 1, FIRST_EVENT_AT + 10, (byte) -1);
    damaged[FIRST_EVENT_AT] = 1;

    assertThat(Commands.run("events", Files.write(file, damaged)).err())
        .contains("is a JFR file that is damaged", "impossible size");
  }

  @Test
  void aNewerVersionIsRefusedByName() throws IOException {
    Files.write(file, ByteBuffer.wrap(sound.clone()).putInt(MAJOR_VERSION_AT, 0x0003_0001).array());

    assertThat(Commands.run("events", file).err())
        .contains("is a JFR file of version 3.1, and this verbscope reads up to version 2");
  }
}
