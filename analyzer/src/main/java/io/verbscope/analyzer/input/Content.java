package io.verbscope.analyzer.input;

import io.verbscope.wire.Frame;
import io.verbscope.wire.Packet;
import io.verbscope.wire.file.CaptureFormatException;
import io.verbscope.wire.file.CaptureReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;

/** What a regular file is, told by its first bytes and never by its name. */
enum Content {
  CAPTURE,
  JFR,
  TAR,
  ZIP,
  EMPTY,
  OTHER;

  private static final int HEAD_BYTES = 512;
  private static final int TAR_MAGIC_AT = 257;
  private static final int ERF_FRAMES_TRIED = 1000;

  @SuppressWarnings("ArrayRecordComponent")
  private record Head(byte[] bytes, boolean isDamaged) {}

  static Content of(Path file) throws IOException {
    byte[] head;
    try (InputStream in = Files.newInputStream(file)) {
      head = in.readNBytes(HEAD_BYTES);
    }
    if (head.length == 0) {
      return EMPTY;
    }
    Compression compression = Compression.of(head);
    boolean isPlain = compression == Compression.NONE;
    Head plain = isPlain ? new Head(head, false) : decodedHead(file, compression);
    boolean mayBeCapture = isPlain || compression == Compression.GZIP;
    return switch (hex(plain.bytes(), 0, 4)) {
      case "a1b2c3d4", "d4c3b2a1", "a1b23c4d", "4d3cb2a1", "0a0d0d0a" ->
          mayBeCapture ? CAPTURE : OTHER;
      case "464c5200" -> isPlain ? JFR : OTHER;
      case "504b0304", "504b0506" -> isPlain ? ZIP : OTHER;
      default -> {
        // "ustar"
        if (hex(plain.bytes(), TAR_MAGIC_AT, 5).equals("7573746172")) {
          yield TAR;
        }
        if (mayBeCapture && isErf(file)) {
          yield CAPTURE;
        }
        // It may be a node's archive, which must not be passed over in silence.
        yield plain.isDamaged() ? TAR : OTHER;
      }
    };
  }

  boolean isArchive() {
    return this == TAR || this == ZIP;
  }

  boolean hasRecordings() {
    return this == JFR || isArchive();
  }

  private static String hex(byte[] head, int from, int length) {
    return head.length < from + length ? "" : HexFormat.of().formatHex(head, from, from + length);
  }

  private static Head decodedHead(Path file, Compression compression) throws IOException {
    byte[] head = new byte[HEAD_BYTES];
    int length = 0;
    try (InputStream raw = Files.newInputStream(file)) {
      try (InputStream in = compression.decode(raw)) {
        for (int next = in.read(); next >= 0 && length < head.length; next = in.read()) {
          head[length++] = (byte) next;
        }
      } catch (IOException damaged) {
        // What came before the damage still tells.
        return new Head(Arrays.copyOf(head, length), true);
      }
    }
    return new Head(Arrays.copyOf(head, length), false);
  }

  /** ERF has no magic number, and a log's first line can pass for its header. */
  private static boolean isErf(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      CaptureReader reader = new CaptureReader(in);
      for (Frame frame = reader.next();
          frame != null && reader.count() <= ERF_FRAMES_TRIED;
          frame = reader.next()) {
        if (Packet.in(frame) != null) {
          return true;
        }
      }
      return false;
    } catch (CaptureFormatException other) {
      return false;
    }
  }
}
