package io.verbscope.analyzer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbscope.analyzer.input.InputException;
import io.verbscope.analyzer.input.Inputs;
import io.verbscope.analyzer.input.Source;
import io.verbscope.events.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.spi.ToolProvider;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipEncodingHelper;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Archives that the system's tar and the JDK's jar made. */
class ArchiveInputTest {
  private static final FileTime CRASHED = FileTime.fromMillis(1_700_000_000_000L);

  @TempDir Path folder;
  private final List<String> warnings = new ArrayList<>();
  private Path job;

  @BeforeEach
  void recordAJob() throws IOException {
    job = folder.resolve("job");
    new BuiltProcess(job, "Client", "a").connect(1, 2).read(1).complete(1, 12);
    Files.setLastModifiedTime(Files.writeString(job.resolve("hs_err_pid1.log"), "crash"), CRASHED);
    Files.write(job.resolve("wire"), HexFormat.of().parseHex("d4c3b2a1" + "00".repeat(20)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-cf", "-czf", "-cSf", "zip"})
  void anArchiveReadsAsItsFolderAndLeavesNothingBehind(String how) throws Exception {
    Path archive = pack(how);
    Path unpacked;

    try (Inputs inputs = open(archive)) {
      Source source = inputs.sources().getFirst();
      unpacked = source.location();
      assertThat(source.locationName()).isEqualTo(archive + "/job/Client-a-1");
      assertThat(inputs.captures().getFirst().label()).isEqualTo(archive + "/job/wire");
      assertThat(Files.getLastModifiedTime(unpacked.resolveSibling("hs_err_pid1.log")))
          .isEqualTo(CRASHED);
    }

    assertThat(unpacked.getParent().getParent().getParent()).doesNotExist();
    assertThat(warnings).isEmpty();
    assertThat(Exports.eventsOf(archive).stream().map(Event::toString))
        .isNotEmpty()
        .isEqualTo(Exports.eventsOf(job).stream().map(Event::toString).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"-cf", "-czf", "zip"})
  void oneThatIsCutShortBeforeAnythingOfUseIsRefused(String how) throws Exception {
    byte[] noise = new byte[1 << 16];
    new SplittableRandom(1).nextBytes(noise);
    Files.move(job, folder.resolve("elsewhere"));
    Files.write(Files.createDirectory(job).resolve("noise"), noise);
    Path archive = pack(how);
    byte[] whole = Files.readAllBytes(archive);
    Files.write(archive, Arrays.copyOf(whole, whole.length * 2 / 3));

    assertThatThrownBy(() -> open(archive))
        .hasMessageStartingWith(archive + ": cannot be unpacked: it is cut short");
  }

  @Test
  void aTarThatIsCutBetweenTwoEntriesIsRefusedToo() throws Exception {
    Path archive = pack("-cf");
    Files.write(archive, Arrays.copyOf(Files.readAllBytes(archive), 512));

    assertThatThrownBy(() -> open(archive)).hasMessageEndingWith("it is cut short");
  }

  @Test
  void aWrongChecksumIsRefused() throws Exception {
    Path archive = pack("-czf");
    byte[] bytes = Files.readAllBytes(archive);
    bytes[bytes.length - 8]++;
    Files.write(archive, bytes);

    assertThatThrownBy(() -> open(archive))
        .hasMessageContaining("cannot be unpacked: Corrupt GZIP");
  }

  @Test
  void anEntryCannotLeaveTheTemporaryFolder() throws Exception {
    Path victim = folder.resolve("victim");

    assertThatThrownBy(() -> open(zipOf("a/../".repeat(2) + "../".repeat(20) + victim)))
        .hasMessageContaining("has an entry that leads out of it");
    assertThatThrownBy(() -> open(zipOf(victim.toString())))
        .hasMessageEndingWith("no verbscope recording in this archive");
    assertThat(victim).doesNotExist();
  }

  @Test
  void aLinkIsNotMadeSoNothingIsWrittenThroughIt() throws Exception {
    Path outside = Files.createDirectory(folder.resolve("outside"));
    Files.createSymbolicLink(job.resolve("link"), outside);
    Files.writeString(outside.resolve("file"), "x");
    tar("-cf", "packed", "job", "job/link/file");
    Files.delete(outside.resolve("file"));

    open(folder.resolve("packed")).close();

    assertThat(outside).isEmptyDirectory();
    assertThat(warnings).containsExactly(folder.resolve("packed") + ": links are left out (1)");
  }

  @Test
  void oneThatIsTooLargeIsRefusedByItsHeader() throws Exception {
    TarArchiveEntry huge = new TarArchiveEntry("huge");
    huge.setSize(33L << 30);
    byte[] header = new byte[512];
    huge.writeEntryHeader(header, ZipEncodingHelper.getZipEncoding("UTF-8"), true);

    assertThatThrownBy(() -> open(Files.write(folder.resolve("packed"), header)))
        .hasMessageContaining("holds more than 32 GiB");
  }

  @Test
  void anArchiveInAFolderIsNotPassedOverInSilence() throws Exception {
    Path archive = pack("-czf");

    open(folder).close();

    assertThat(warnings)
        .containsExactly(
            "left out " + archive + ": an archive is read only if it is named as an input");
  }

  private Inputs open(Path input) throws InputException {
    return Inputs.open(List.of(input), warnings::add);
  }

  private Path pack(String how) throws Exception {
    Path archive = folder.resolve("packed");
    if (how.equals("zip")) {
      ToolProvider jar = ToolProvider.findFirst("jar").orElseThrow();
      assertThat(
              jar.run(
                  System.out,
                  System.err,
                  "cfM",
                  archive.toString(),
                  "-C",
                  folder.toString(),
                  "job"))
          .isZero();
    } else {
      tar(how, "packed", "job");
    }
    return archive;
  }

  private void tar(String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.addFirst("tar");
    assertThat(new ProcessBuilder(command).directory(folder.toFile()).start().waitFor()).isZero();
  }

  private Path zipOf(String entry) throws IOException {
    Path archive = folder.resolve("packed");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
      zip.putNextEntry(new ZipEntry(entry));
      zip.write('x');
    }
    return archive;
  }
}
