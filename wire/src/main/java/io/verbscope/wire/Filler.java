package io.verbscope.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;

/**
 * Text in place of a payload that was not kept, since Wireshark calls a packet without one
 * malformed. It ends where the ICRC does, so that even the shortest has its last two words.
 */
public final class Filler {
  private static final byte[] TEXT = " verbscope: NOT KEPT".getBytes(US_ASCII);
  private static final int LEAST_BYTES = "NOT KEPT".length();
  // A VCRC, an FCS or a switch's time stamp.
  private static final int MOST_TRAILER_BYTES = 64;

  private Filler() {}

  /**
   * The frame at its full length. It is the packet's own frame if that is whole, or if filler would
   * be decoded as a header.
   */
  public static Frame complete(Packet packet) {
    Frame frame = packet.frame();
    int kept = frame.bytes().length;
    int trailer = frame.wireLength() - packet.end();
    if (!mayHaveFiller(packet)
        || kept < packet.payloadStart()
        || packet.end() - kept < LEAST_BYTES
        || trailer < 0
        || trailer > MOST_TRAILER_BYTES) {
      return frame;
    }
    byte[] bytes = Arrays.copyOf(frame.bytes(), frame.wireLength());
    for (int place = kept; place < packet.end(); place++) {
      bytes[place] = textAt(place, packet.end());
    }
    packet.replaceChecksums(bytes);
    return new Frame(frame.epochNanos(), frame.link(), bytes, frame.wireLength(), frame.place());
  }

  /** The packet cut where its filler begins, so that nobody takes that for data or an ICRC. */
  static Packet removedFrom(Packet packet) {
    byte[] bytes = packet.frame().bytes();
    int end = packet.end();
    if (end > bytes.length) {
      return packet;
    }
    int start = end;
    while (start > packet.payloadStart() && bytes[start - 1] == textAt(start - 1, end)) {
      start--;
    }
    return end - start >= LEAST_BYTES && mayHaveFiller(packet) ? packet.cutTo(start) : packet;
  }

  private static boolean mayHaveFiller(Packet packet) {
    return packet.isRdma() && Opcodes.isKnown(packet.opcode()) && !isManagement(packet);
  }

  private static boolean isManagement(Packet packet) {
    return packet.destQp() <= 1
        || (packet.has(Header.DETH) && packet.get(Header.DETH, "source_qp") <= 1);
  }

  private static byte textAt(int place, int end) {
    return TEXT[Math.floorMod(place - end, TEXT.length)];
  }
}
