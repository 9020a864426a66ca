package io.verbscope.cli.damage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.compress.zstd.ZstdOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorOutputStream;
import org.apache.commons.io.function.IOFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Archives of two recordings, cut short or changed. */
class DamagedArchiveTest {
  private static final int TAR_BLOCK = 512;
  private static final long PACKED_MILLIS = 1_700_000_000_000L;
  private static final String SECOND_FILE = "process1/host.batches";

  @TempDir Path folder;
  private Path job;
  private Job sound;

  @BeforeEach
  void writeAJob() throws Exception {
    job = Job.read(Folders.SHIPPED_JOB).write(folder.resolve("job"));
    // Its name needs an extended header.
    Files.writeString(job.resolve("z".repeat(120)), "notes");
    sound = Job.read(job);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tar", "tar.gz", "tar.xz", "tar.zst", "tar.bz2", "zip"})
  void damageInventsNothing(String kind) throws IOException {
    byte[] packed = pack(kind);
    Trials.run(
        kind,
        40,
        random -> {
          Salvage salvage = Salvage.of(saved(Damage.to(packed, random)), sound);
          // Only a compressor has a checksum of both the names and the contents.
          if (kind.startsWith("tar.")) {
            salvage.assertNoSilentLoss();
          }
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"tar", "tar.gz", "zip"})
  void oneThatIsCutShortGivesTheRecordingsBeforeTheCut(String kind) throws IOException {
    byte[] packed = pack(kind);
    Path archive = saved(Arrays.copyOf(packed, packed.length * 3 / 5));

    assertTheFirstIsSalvaged(archive, "it is cut short");
  }

  @Test
  void aTarIsReadUpToAHeaderThatFailsItsChecksum() throws IOException {
    byte[] packed = pack("tar");
    packed[indexOf(SECOND_FILE, packed) + 10] ^= 1;

    assertTheFirstIsSalvaged(saved(packed), "a header fails its checksum");
  }

  @Test
  void aHeaderOfZerosIsNotTakenForTheEndOfATar() throws IOException {
    byte[] packed = pack("tar");
    int header = indexOf(SECOND_FILE, packed) / TAR_BLOCK * TAR_BLOCK;
    Arrays.fill(packed, header, header + TAR_BLOCK, (byte) 0);

    assertTheFirstIsSalvaged(saved(packed), "it goes on after its end");
  }

  @Test
  void aZipLosesOnlyTheEntryThatIsDamaged() throws IOException {
    byte[] packed = pack("zip");
    packed[indexOf("process1/recording.properties", packed) + 60] ^= 1;

    assertTheFirstIsSalvaged(saved(packed), "process1/recording.properties is damaged");
  }

  @Test
  void aZipIsReadWithoutItsIndexIfThatIsDamaged() throws IOException {
    byte[] packed = pack("zip");
    packed[new String(packed, ISO_8859_1).lastIndexOf("PK\1\2")] = 0;

    Salvage salvage = Salvage.of(saved(packed), sound);
    assertThat(salvage.lost()).isZero();
    assertThat(salvage.told()).singleElement().asString().endsWith("cut short or damaged");
  }

  @Test
  void aNameThatIsLongerThanTheHeapIsRefused() throws IOException {
    TarArchiveEntry name = new TarArchiveEntry("././@LongLink", TarConstants.LF_GNUTYPE_LONGNAME);
    name.setSize(1 << 30);
    byte[] header = new byte[TAR_BLOCK];
    name.writeEntryHeader(header);
    byte[] mebibyte = Gzip.of("n".repeat(1 << 20).getBytes(ISO_8859_1));
    ByteArrayOutputStream members = new ByteArrayOutputStream();
    members.write(Gzip.of(header));
    for (int i = 0; i < 1 << 10; i++) {
      members.write(mebibyte);
    }

    assertThat(Commands.run("events", saved(members.toByteArray())).err())
        .contains("cannot be unpacked: a header is longer than");
  }

  private void assertTheFirstIsSalvaged(Path archive, String reason) throws IOException {
    Salvage salvage = Salvage.of(archive, sound);
    assertThat(salvage.kept())
        .isGreaterThanOrEqualTo(sound.processes().getFirst().events().size() - 1);
    assertThat(salvage.lost()).isPositive();
    assertThat(salvage.told().getFirst()).isEqualTo(archive + ": is read only in part: " + reason);
  }

  private byte[] pack(String kind) throws IOException {
    return switch (kind) {
      case "zip" -> zip();
      case "tar" -> tar();
      case "tar.xz" -> compressedTar(XZCompressorOutputStream::new);
      case "tar.zst" -> compressedTar(ZstdOutputStream::new);
      case "tar.bz2" -> compressedTar(BZip2CompressorOutputStream::new);
      default -> Gzip.of(tar());
    };
  }

  private byte[] compressedTar(IOFunction<OutputStream, OutputStream> compressor)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = compressor.apply(bytes)) {
      out.write(tar());
    }
    return bytes.toByteArray();
  }

  // With fixed times, so that a seed damages the same bytes in each run.
  private byte[] tar() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      for (Path file : Folders.filesIn(job)) {
        TarArchiveEntry entry = new TarArchiveEntry(job.relativize(file).toString());
        entry.setSize(Files.size(file));
        entry.setModTime(PACKED_MILLIS);
        tar.putArchiveEntry(entry);
        tar.write(file);
        tar.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }

  private byte[] zip() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Path file : Folders.filesIn(job)) {
        ZipEntry entry = new ZipEntry(job.relativize(file).toString());
        entry.setLastModifiedTime(FileTime.fromMillis(PACKED_MILLIS));
        zip.putNextEntry(entry);
        Files.copy(file, zip);
      }
    }
    return bytes.toByteArray();
  }

  private static int indexOf(String name, byte[] packed) {
    return new String(packed, ISO_8859_1).indexOf(name);
  }

  private Path saved(byte[] archive) throws IOException {
    return Files.write(folder.resolve("packed"), archive);
  }
}
