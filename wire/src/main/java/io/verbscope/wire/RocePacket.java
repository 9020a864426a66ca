package io.verbscope.wire;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The headers of a RoCE v2 packet in an Ethernet frame.
 *
 * @param syndrome from the acknowledge header, if the packet has one
 * @param payloadOffset where in the frame the user's data begins
 */
public record RocePacket(
    InetAddress source,
    InetAddress destination,
    int opcode,
    int destQp,
    int psn,
    OptionalInt syndrome,
    int payloadOffset) {
  public static final int UDP_PORT = 4791;

  /** The syndrome of a NAK for a remote access error. */
  public static final int NAK_REMOTE_ACCESS = 0x62;

  private static final int ETHER_TYPE = 12;
  private static final int VLAN = 0x8100;
  private static final int OUTER_VLAN = 0x88a8;
  private static final int IPV4 = 0x0800;
  private static final int IPV6 = 0x86dd;
  private static final int UDP = 17;
  private static final int IPV4_BYTES = 20;
  private static final int IPV6_BYTES = 40;
  private static final int UDP_BYTES = 8;
  private static final int BTH_BYTES = 12;
  private static final int ICRC_BYTES = 4;
  private static final int MANAGEMENT_QP = 1;
  private static final int LOW_24_BITS = 0xff_ffff;

  /**
   * Null for any other traffic, and for a frame that ends before its base transport header does.
   */
  public static @Nullable RocePacket parse(byte[] frame) {
    ByteBuffer bytes = ByteBuffer.wrap(frame);
    int typeAt = ETHER_TYPE;
    while (typeAt + 2 <= frame.length
        && (bytes.getChar(typeAt) == VLAN || bytes.getChar(typeAt) == OUTER_VLAN)) {
      typeAt += 4;
    }
    int ip = typeAt + 2;
    if (ip + IPV4_BYTES + UDP_BYTES + BTH_BYTES > frame.length) {
      return null;
    }
    if (bytes.getChar(typeAt) == IPV4 && frame[ip + 9] == UDP) {
      int headerBytes = (frame[ip] & 0xf) * 4;
      boolean laterFragment = (bytes.getChar(ip + 6) & 0x1fff) != 0;
      return laterFragment || headerBytes < IPV4_BYTES
          ? null
          : parseUdp(bytes, ip + headerBytes, ip + 12, 4);
    }
    if (bytes.getChar(typeAt) == IPV6 && frame[ip + 6] == UDP) {
      return parseUdp(bytes, ip + IPV6_BYTES, ip + 8, 16);
    }
    return null;
  }

  /** How much of a frame of this length is free of the user's data: all of it, or its headers. */
  public int lengthWithoutPayload(int wireLength) {
    boolean isManagement = destQp == MANAGEMENT_QP;
    return isManagement || wireLength <= payloadOffset + ICRC_BYTES ? wireLength : payloadOffset;
  }

  private static @Nullable RocePacket parseUdp(
      ByteBuffer frame, int udp, int addresses, int addressBytes) {
    int bth = udp + UDP_BYTES;
    int extended = bth + BTH_BYTES;
    if (extended > frame.limit() || frame.getChar(udp + 2) != UDP_PORT) {
      return null;
    }
    int opcode = Byte.toUnsignedInt(frame.get(bth));
    boolean acknowledges = Opcodes.hasAcknowledgeHeader(opcode) && extended < frame.limit();
    return new RocePacket(
        address(frame, addresses, addressBytes),
        address(frame, addresses + addressBytes, addressBytes),
        opcode,
        frame.getInt(bth + 4) & LOW_24_BITS,
        frame.getInt(bth + 8) & LOW_24_BITS,
        acknowledges
            ? OptionalInt.of(Byte.toUnsignedInt(frame.get(extended)))
            : OptionalInt.empty(),
        extended + Opcodes.extendedHeaderBytes(opcode));
  }

  private static InetAddress address(ByteBuffer frame, int offset, int length) {
    byte[] address = new byte[length];
    frame.get(offset, address);
    try {
      return InetAddress.getByAddress(address);
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException("an address of " + length + " bytes", e);
    }
  }
}
