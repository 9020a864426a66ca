package io.verbscope.journal.format;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * A file of this process's own batches, framed as in Chronicle's files. It stays readable when it
 * has been deleted. It uses no channel, which would load the JDK's networking and which an
 * interrupt would close.
 */
public final class BatchFile implements Closeable {
  private static final int WORD = Integer.BYTES;
  private static final int META_DATA = 1 << 30;
  private static final int PAGE_BYTES = 4096;
  private static final int BUFFER_BYTES = 1 << 16;
  private static final byte[] ZEROS = new byte[BUFFER_BYTES];

  private final RandomAccessFile file;
  private final InputStream sameFile;
  private Path path;
  private long length;
  private long sequence;
  private long lastExcerpt;
  private byte[] frame = new byte[0];

  /** Gets a batch whose bytes are valid until it returns. */
  public interface Visitor {
    void visit(BatchHeader header, ByteBuffer batch) throws IOException, DamagedDataException;
  }

  /** A state that the file can be taken back to. */
  public record Mark(long length, long sequence) {}

  private BatchFile(Path path) throws IOException {
    this.path = path;
    file = new RandomAccessFile(path.toFile(), "rw");
    sameFile = new FileInputStream(file.getFD());
  }

  public static BatchFile create(Path path) throws IOException {
    Files.deleteIfExists(path);
    return new BatchFile(path);
  }

  /** For a file that Chronicle writes. */
  public static BatchFile open(Path path) throws IOException {
    return new BatchFile(path);
  }

  /** The file in which the successor of this one is made. */
  public static BatchFile draftOf(Path path) throws IOException {
    return create(path.resolveSibling(path.getFileName() + Layout.DRAFT_SUFFIX));
  }

  public long length() {
    return length;
  }

  /** A failure leaves the file as it was. */
  public void append(ByteBuffer batch) throws IOException {
    int bytes = WORD + aligned(batch.remaining());
    if (frame.length < bytes) {
      frame = new byte[bytes];
    }
    ByteBuffer framed = ByteBuffer.wrap(frame).order(ByteOrder.LITTLE_ENDIAN);
    framed.putInt(bytes - WORD, 0).putInt(batch.remaining()).put(batch.duplicate());
    try {
      file.seek(length);
      file.write(frame, 0, bytes);
    } catch (IOException fault) {
      file.setLength(length);
      throw fault;
    }
    length += bytes;
  }

  /** Gives the batch the file's next sequence number, and this place. */
  public void appendAs(ByteBuffer batch, int ringId, long ringEnd) throws IOException {
    BatchHeader.relabel(batch, sequence, ringId, ringEnd);
    append(batch);
    sequence++;
  }

  public Mark mark() {
    return new Mark(length, sequence);
  }

  public void reset(Mark mark) throws IOException {
    sequence = mark.sequence;
    length = mark.length;
    file.setLength(length);
  }

  /**
   * Claims the disk blocks for an excerpt that Chronicle is about to write, by writing zeros: a
   * store to a mapped hole on a full disk is a SIGBUS. They count as the file's length.
   */
  public void claim(long excerpt, int bytes) throws IOException {
    lastExcerpt = excerpt;
    // The page with the excerpt's first word is Chronicle's already.
    length = Math.max(length, (excerpt | (PAGE_BYTES - 1)) + 1);
    while (length < excerpt + bytes) {
      file.seek(length);
      file.write(ZEROS);
      length += ZEROS.length;
    }
  }

  /** Gives back what was claimed and not used, once Chronicle has left the file. */
  public void trim() throws IOException {
    if (lastExcerpt == 0) {
      return;
    }
    long end = lastExcerpt;
    for (int word = wordAt(end); word > 0; word = wordAt(end)) {
      end += WORD + aligned(word & ~META_DATA);
    }
    length = end + WORD;
    file.setLength(length);
  }

  public void forEach(Visitor visitor) throws IOException, DamagedDataException {
    file.seek(0);
    InputStream in = new BufferedInputStream(sameFile, BUFFER_BYTES);
    byte[] bytes = new byte[BatchHeader.MAX_BATCH_BYTES];
    ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    // Chronicle's last word is zero, or has its top bit set.
    while (in.readNBytes(bytes, 0, WORD) == WORD && buffer.clear().getInt(0) > 0) {
      boolean isChroniclesOwn = (buffer.getInt(0) & META_DATA) != 0;
      int size = buffer.getInt(0) & ~META_DATA;
      if (size > bytes.length || in.readNBytes(bytes, 0, aligned(size)) < size) {
        throw new DamagedDataException(path.getFileName() + " was changed");
      }
      if (!isChroniclesOwn) {
        BatchHeader header = BatchHeader.of(buffer.limit(size));
        if (header == null) {
          throw new DamagedDataException(path.getFileName() + " was changed");
        }
        visitor.visit(header, buffer);
      }
    }
  }

  public boolean isDeleted() {
    return !path.toFile().exists();
  }

  /** In one step, so that a reader or a crash finds the old file or this one. */
  public void replace(Path other) throws IOException {
    Files.move(path, other, StandardCopyOption.ATOMIC_MOVE);
    path = other;
  }

  public void delete() throws IOException {
    close();
    Files.deleteIfExists(path);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private int wordAt(long offset) throws IOException {
    file.seek(offset);
    return offset + WORD > file.length() ? 0 : Integer.reverseBytes(file.readInt());
  }

  private static int aligned(int bytes) {
    return (bytes + WORD - 1) & -WORD;
  }
}
