package io.verbscope.analyzer.input;

import io.airlift.compress.zstd.ZstdInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** The library's decoder, with damage and a cut told as the JDK's streams tell them. */
final class ZstandardStream extends InputStream {
  private final InputStream decoder;

  ZstandardStream(InputStream compressed) {
    decoder = new ZstdInputStream(compressed);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    try {
      return decoder.read(into, offset, length);
    } catch (IOException e) {
      throw "Not enough input bytes".equals(e.getMessage()) ? new EOFException() : e;
    } catch (RuntimeException e) {
      throw new IOException(
          String.valueOf(e.getMessage()).startsWith("Window size too large")
              ? "its Zstandard window is above 8 MiB, as after zstd --long or --ultra"
              : "its Zstandard data is damaged",
          e);
    }
  }
}
