package io.verbscope.analyzer.input;

import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The library takes a tar that is cut between two files for a whole one, ignores a header's
 * checksum, and reads a name of any length into memory. This does not.
 */
final class WholeTar extends TarArchiveInputStream {
  private static final int MOST_HEADER_BYTES = 1 << 19;

  private final Rationed source;
  private boolean endSeen;

  WholeTar(InputStream in) {
    this(new Rationed(in));
  }

  private WholeTar(Rationed source) {
    super(source, "UTF-8");
    this.source = source;
  }

  /** For when the entry before has been read to its end. */
  @Nullable TarArchiveEntry nextSoundEntry() throws IOException {
    source.left = MOST_HEADER_BYTES;
    TarArchiveEntry entry = getNextEntry();
    source.left = Long.MAX_VALUE;
    if (entry != null && !entry.isCheckSumOK()) {
      throw new IOException("a header fails its checksum");
    }
    return entry;
  }

  @Override
  protected byte @Nullable [] readRecord() throws IOException {
    byte[] record = super.readRecord();
    if (record == null && !endSeen) {
      throw new EOFException();
    }
    endSeen |= isEOFRecord(record);
    return record;
  }

  private static final class Rationed extends FilterInputStream {
    long left;

    Rationed(InputStream in) {
      super(in);
    }

    @Override
    public int read() throws IOException {
      take(1);
      return in.read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int read = in.read(into, offset, length);
      take(Math.max(0, read));
      return read;
    }

    private void take(int bytes) throws IOException {
      left -= bytes;
      if (left < 0) {
        throw new IOException("a header is longer than " + MOST_HEADER_BYTES + " bytes");
      }
    }
  }
}
