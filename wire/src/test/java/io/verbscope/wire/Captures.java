package io.verbscope.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbscope.wire.file.CaptureReader;
import io.verbscope.wire.file.PcapWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The tests' capture files, and Wireshark's tools. */
public final class Captures {
  public static final Path FOLDER = Path.of("src/test/resources");

  private Captures() {}

  public static List<Frame> framesOf(Path file) throws IOException {
    return framesOf(Files.readAllBytes(file));
  }

  public static List<Frame> framesOf(byte[] file) throws IOException {
    CaptureReader reader = new CaptureReader(new ByteArrayInputStream(file));
    List<Frame> frames = new ArrayList<>();
    for (Frame frame = reader.next(); frame != null; frame = reader.next()) {
      frames.add(frame);
    }
    return frames;
  }

  public static Path write(Path file, List<Frame> frames) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    PcapWriter writer =
        new PcapWriter(
            out,
            frames.stream().anyMatch(frame -> frame.link() == LinkType.INFINIBAND),
            PcapWriter.Precision.NANOSECONDS);
    for (Frame frame : frames) {
      writer.write(frame);
    }
    return Files.write(file, out.toByteArray());
  }

  /** A line for each frame, with a tab between its fields. */
  public static List<String> tshark(Path file, List<String> fields)
      throws IOException, InterruptedException {
    return tshark(file, fields, 'f');
  }

  /** Of a field that a frame has several times, gives the first ('f') or all ('a'). */
  static List<String> tshark(Path file, List<String> fields, char occurrence)
      throws IOException, InterruptedException {
    List<Object> command =
        new ArrayList<>(
            List.of(
                "tshark",
                "-r",
                file,
                "--disable-protocol",
                "rpcordma",
                "-T",
                "fields",
                "-E",
                "occurrence=" + occurrence));
    fields.forEach(field -> command.addAll(List.of("-e", field)));
    return run(command.toArray());
  }

  public static List<String> run(Object... command) throws IOException, InterruptedException {
    Process tool =
        new ProcessBuilder(Stream.of(command).map(String::valueOf).toList())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    List<String> lines = new String(tool.getInputStream().readAllBytes(), UTF_8).lines().toList();
    assertThat(tool.waitFor()).isZero();
    return lines;
  }
}
