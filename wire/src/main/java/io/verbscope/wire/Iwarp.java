package io.verbscope.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.Set;

/** Tells iWARP from other TCP. It has no port of its own, so only its framing (MPA) shows it. */
final class Iwarp {
  private static final Set<String> GREETINGS = Set.of("MPA ID Req Frame", "MPA ID Rep Frame");
  private static final int GREETING_BYTES = 16;
  private static final int TCP_HEADER_WORDS_AT = 12;
  private static final int LENGTH_BYTES = 2;
  private static final int CRC_BYTES = 4;
  // Version 1 of DDP and of RDMAP, with their reserved bits.
  private static final int VERSIONS_MASK = 0x3ff0;
  private static final int VERSIONS = 0x0140;

  private Iwarp() {}

  /** Whether the TCP segment from {@code start} to {@code end} is a greeting or one whole unit. */
  static boolean isIn(byte[] frame, int start, int end) {
    if (start + TCP_HEADER_WORDS_AT >= frame.length) {
      return false;
    }
    int data = start + 4 * (Byte.toUnsignedInt(frame[start + TCP_HEADER_WORDS_AT]) >> 4);
    if (data + GREETING_BYTES > Math.min(end, frame.length)) {
      return false;
    }
    ByteBuffer bytes = ByteBuffer.wrap(frame);
    int unitBytes = ((LENGTH_BYTES + bytes.getChar(data) + 3) & -4) + CRC_BYTES;
    return GREETINGS.contains(new String(frame, data, GREETING_BYTES, ISO_8859_1))
        || (data + unitBytes == end
            && (bytes.getChar(data + LENGTH_BYTES) & VERSIONS_MASK) == VERSIONS);
  }
}
