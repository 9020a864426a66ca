package io.verbscope.cli.damage;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;

/** Members of a gzip file. Many in a row are a large file that is quick to make. */
final class Gzip {
  private Gzip() {}

  static byte[] of(byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream zipped = new GZIPOutputStream(bytes)) {
      zipped.write(plain);
    }
    return bytes.toByteArray();
  }
}
