package io.verbscope.journal.format;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The start of a batch, which is one Chronicle Queue excerpt. Little-endian:
 *
 * <pre>
 *  0  magic (4)       4  CRC-32C of all that follows (4)
 *  8  length (4)     12  records (4)
 * 16  sequence (8)   24  earliest time (8)
 * 32  ring end (8)   40  ring id (4)
 * 44  records
 * </pre>
 *
 * @param sequence counts a recording's batches from 0, so a missing one is noticed
 * @param ringEnd the position in the ring up to which the journal now has its records
 */
public record BatchHeader(
    int length, int records, long sequence, long earliestTime, long ringEnd, int ringId) {
  public static final int MAGIC = 0x31_42_53_56; // "VSB1"
  public static final int BYTES = 44;
  public static final int MAX_BATCH_BYTES = 192 << 10;

  /** The ring id of a batch whose records the drain made itself. */
  public static final int NO_RING = 0;

  /** In the kept file, as a ring id: says what was removed. Its ring end is the next sequence. */
  public static final int SUMMARY = -1;

  /**
   * In the kept file, as a ring id: is near an error. Its ring end is the writer's own business.
   */
  public static final int WINDOW = -2;

  /** As a ring end: the journal has all that the ring will ever say, its header's news included. */
  public static final long RING_CLOSED = Long.MAX_VALUE;

  private static final int CHECKED_FROM = 8;
  private static final int SHORTEST_RECORD_BYTES = 6;

  /** Puts the header before records that are already in the buffer. */
  void writeTo(ByteBuffer batch) {
    batch.putInt(0, MAGIC).putInt(8, length).putInt(12, records);
    batch.putLong(16, sequence).putLong(24, earliestTime).putLong(32, ringEnd).putInt(40, ringId);
    batch.putInt(4, checksum(batch, length));
  }

  static void relabel(ByteBuffer batch, long sequence, int ringId, long ringEnd) {
    batch.putLong(16, sequence).putLong(32, ringEnd).putInt(40, ringId);
    batch.putInt(4, checksum(batch, batch.getInt(8)));
  }

  /**
   * The header of the batch at the buffer's start, or null unless a whole, sound batch is there.
   */
  public static @Nullable BatchHeader of(ByteBuffer batch) {
    if (batch.limit() < BYTES || batch.getInt(0) != MAGIC) {
      return null;
    }
    int length = batch.getInt(8);
    if (length < BYTES || length > batch.limit() || batch.getInt(4) != checksum(batch, length)) {
      return null;
    }
    BatchHeader header =
        new BatchHeader(
            length,
            batch.getInt(12),
            batch.getLong(16),
            batch.getLong(24),
            batch.getLong(32),
            batch.getInt(40));
    return header.isPossible() ? header : null;
  }

  /** The length that the batch at this index claims, or 0 if no batch starts there. */
  public static int claimedLength(ByteBuffer bytes, int index) {
    return bytes.getInt(index) == MAGIC ? bytes.getInt(index + 8) : 0;
  }

  private boolean isPossible() {
    return records >= 0 && records <= (length - BYTES) / SHORTEST_RECORD_BYTES;
  }

  private static int checksum(ByteBuffer batch, int length) {
    CRC32C crc = new CRC32C();
    crc.update(batch.slice(CHECKED_FROM, length - CHECKED_FROM));
    return (int) crc.getValue();
  }
}
