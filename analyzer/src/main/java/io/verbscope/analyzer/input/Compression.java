package io.verbscope.analyzer.input;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.tukaani.xz.XZInputStream;

/** How a whole file is compressed, told by its first bytes. */
enum Compression {
  GZIP("1f8b"),
  XZ("fd377a585a00"),
  ZSTANDARD("28b52ffd"),
  BZIP2("425a683."),
  NONE("");

  private static final int MAGIC_BYTES = 6;
  private static final int BUFFER_BYTES = 1 << 16;
  // A header can ask for gigabytes. xz -9 needs 65 MiB.
  private static final int MOST_XZ_KIBIBYTES = 100 << 10;

  private final String magic;

  Compression(String magic) {
    this.magic = magic;
  }

  static Compression of(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return of(in.readNBytes(MAGIC_BYTES));
    }
  }

  static Compression of(byte[] head) {
    String hex = HexFormat.of().formatHex(head, 0, Math.min(head.length, MAGIC_BYTES));
    for (Compression compression : values()) {
      if (hex.matches(compression.magic + ".*")) {
        return compression;
      }
    }
    return NONE;
  }

  /** The plain bytes of {@code file}, which the caller closes. */
  InputStream decode(InputStream file) throws IOException {
    InputStream raw = new BufferedInputStream(file, BUFFER_BYTES);
    return switch (this) {
      case GZIP -> new GZIPInputStream(raw, BUFFER_BYTES);
      case XZ -> new XZInputStream(raw, MOST_XZ_KIBIBYTES);
      case ZSTANDARD -> new ZstandardStream(raw);
      case BZIP2 -> new BZip2CompressorInputStream(raw, true);
      case NONE -> raw;
    };
  }
}
