package io.verbscope.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbscope.analyzer.input.InputException;
import io.verbscope.analyzer.input.Inputs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputFileTest {
  private static final Path SAMPLE =
      Path.of(System.getProperty("verbscope.root"), "samples/recordings/format-1");

  @TempDir Path folder;
  private final ByteArrayOutputStream stdout = new ByteArrayOutputStream();
  private Path recording;

  @BeforeEach
  void copyARecording() throws IOException {
    Path from = SAMPLE.resolve("RegionClient-lab-138");
    recording = folder.resolve("recording");
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, recording.resolve(from.relativize(file)));
      }
    }
  }

  @Test
  void aFailureLeavesTheEarlierFileAndNoDraft() throws IOException {
    Path file = Files.writeString(folder.resolve("out"), "earlier");

    assertThatThrownBy(
            () ->
                write(
                    file,
                    out -> {
                      out.write(new byte[1 << 20]);
                      throw new IOException("No space left on device");
                    }))
        .hasMessage(file + ": cannot be written: No space left on device");

    assertThat(file).hasContent("earlier");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("out", "recording");
  }

  @Test
  void aRecordingIsSafeByAnyPathToIt() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link"), recording);

    for (Path file :
        List.of(
            recording.resolve("recording.properties"),
            link.resolve("journal/new.cq4"),
            recording.resolve("journal/../host.batches"))) {
      assertThatThrownBy(() -> write(file, OutputFileTest::letter))
          .hasMessageContaining("is part of a recording");
    }
  }

  @Test
  void aDashIsStandardOutputAndAnyOtherNameAFile() throws Exception {
    write(Path.of("-"), OutputFileTest::letter);
    write(recording.resolve("notes"), OutputFileTest::letter);

    assertThat(stdout.toByteArray()).containsExactly('x');
    assertThat(recording.resolve("notes")).hasContent("x");
  }

  private static int letter(OutputStream out) throws IOException {
    out.write('x');
    return 1;
  }

  private void write(Path file, OutputFile.Content<Integer> content)
      throws InputException, IOException {
    Console console = new Console(stdout, OutputStream.nullOutputStream(), false, false);
    try (Inputs inputs = Inputs.open(List.of(recording), _ -> {})) {
      new OutputFile(file, console).write(inputs, content);
    }
  }
}
