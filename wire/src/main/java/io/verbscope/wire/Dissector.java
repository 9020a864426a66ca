package io.verbscope.wire;

import io.verbscope.wire.Packet.Protocol;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Walks one frame's headers, as far as they were captured. */
final class Dissector {
  static final int IPV4 = 0x0800;
  static final int IPV6 = 0x86dd;
  static final int ROCE_V1 = 0x8915;
  static final int UDP = 17;
  static final int TRANSPORT = 0x1b;
  static final int LOCAL_TRANSPORT = 2;
  static final int GLOBAL_TRANSPORT = 3;

  private static final int MAC_CONTROL = 0x8808;
  private static final int PRIORITY_PAUSE = 0x0101;
  private static final Set<Integer> IPV6_OPTIONS = Set.of(0, 43, 60);

  private static final Bits PFC_OPCODE = Header.PFC.field("opcode");
  private static final Bits IPV4_VERSION = Header.IPV4.field("version");
  private static final Bits IPV4_PROTOCOL = Header.IPV4.field("protocol");
  private static final Bits IPV4_FRAGMENT = Header.IPV4.field("fragment");
  private static final Bits IPV4_HEADER_WORDS = Header.IPV4.field("header_words");
  private static final Bits IPV6_VERSION = Header.IPV6.field("version");
  private static final Bits IPV6_NEXT_HEADER = Header.IPV6.field("next_header");
  private static final Bits UDP_DEST_PORT = Header.UDP.field("dest_port");
  private static final Bits UDP_LENGTH = Header.UDP.field("length");
  private static final Bits LRH_WORDS = Header.LRH.field("words");
  private static final Bits LRH_NEXT_HEADER = Header.LRH.field("next_header");
  private static final Bits GRH_LENGTH = Header.GRH.field("length");
  private static final Bits GRH_NEXT_HEADER = Header.GRH.field("next_header");

  private final Frame frame;
  private final byte[] bytes;
  private final Parts parts = new Parts();
  private int lastStart;
  private int position;
  private int end;

  Dissector(Frame frame) {
    this.frame = frame;
    bytes = frame.bytes();
    end = bytes.length;
  }

  @Nullable Packet dissect() {
    return switch (frame.link()) {
      case ETHERNET -> afterLinkHeader(12, 14);
      case LINUX_COOKED -> afterLinkHeader(14, 16);
      case LINUX_COOKED_2 -> afterLinkHeader(0, 20);
      case RAW_IP -> bytes.length > 0 && (bytes[0] & 0xf0) == 0x60 ? ipv6() : ipv4();
      case INFINIBAND -> infiniband();
      case OTHER -> null;
    };
  }

  private @Nullable Packet afterLinkHeader(int typeAt, int headerBytes) {
    int type = wordAt(typeAt);
    position = headerBytes;
    while (isVlan(type) && take(Header.VLAN)) {
      type = wordAt(position);
      position += 2;
    }
    return switch (type) {
      case IPV4 -> ipv4();
      case IPV6 -> ipv6();
      case ROCE_V1 -> global() ? transport(Protocol.ROCE_V1) : null;
      case MAC_CONTROL ->
          take(Header.PFC) && last(PFC_OPCODE) == PRIORITY_PAUSE
              ? new Packet(frame, Protocol.PFC, parts, position, position)
              : null;
      default -> null;
    };
  }

  private @Nullable Packet ipv4() {
    int start = position;
    if (!take(Header.IPV4)
        || last(IPV4_VERSION) != 4
        || last(IPV4_PROTOCOL) != UDP
        || last(IPV4_FRAGMENT) != 0
        || 4 * last(IPV4_HEADER_WORDS) < Header.IPV4.size()) {
      return null;
    }
    position = start + 4 * last(IPV4_HEADER_WORDS);
    return udp();
  }

  private @Nullable Packet ipv6() {
    if (!take(Header.IPV6) || last(IPV6_VERSION) != 6) {
      return null;
    }
    int next = last(IPV6_NEXT_HEADER);
    while (IPV6_OPTIONS.contains(next) && position + 2 <= bytes.length) {
      next = Byte.toUnsignedInt(bytes[position]);
      position += 8 + 8 * Byte.toUnsignedInt(bytes[position + 1]);
    }
    return next == UDP ? udp() : null;
  }

  private @Nullable Packet udp() {
    int start = position;
    if (!take(Header.UDP) || last(UDP_DEST_PORT) != Packet.ROCE_UDP_PORT) {
      return null;
    }
    end = start + last(UDP_LENGTH);
    return transport(Protocol.ROCE_V2);
  }

  private @Nullable Packet infiniband() {
    if (!take(Header.LRH)) {
      return null;
    }
    end = 4 * last(LRH_WORDS);
    int next = last(LRH_NEXT_HEADER);
    return next == LOCAL_TRANSPORT || (next == GLOBAL_TRANSPORT && global())
        ? transport(Protocol.INFINIBAND)
        : null;
  }

  private boolean global() {
    if (!take(Header.GRH)) {
      return false;
    }
    end = position + last(GRH_LENGTH);
    return last(GRH_NEXT_HEADER) == TRANSPORT;
  }

  private @Nullable Packet transport(Protocol protocol) {
    if (!take(Header.BTH)) {
      return null;
    }
    boolean isManagement =
        last(Packet.DEST_QP) <= 1
            && last(Packet.OPCODE) == Opcodes.Operation.SEND_ONLY.in(Opcodes.UD);
    // Of an unknown opcode, all that follows counts as payload.
    List<Header> extended =
        Objects.requireNonNullElse(Opcodes.headersOf(last(Packet.OPCODE)), List.of());
    int payloadStart = position;
    boolean whole = true;
    for (Header header : extended) {
      payloadStart += header.size();
      whole = whole && take(header);
    }
    if (whole && isManagement) {
      ManagementDatagrams.dissect(this);
    }
    return new Packet(frame, protocol, parts, payloadStart, end);
  }

  /** Adds the header at the present place, and moves past it. False if it is not all there. */
  boolean take(Header header) {
    if (position + header.size() > Math.min(end, bytes.length)) {
      return false;
    }
    parts.add(header, position);
    lastStart = position;
    position += header.size();
    return true;
  }

  /** A field of the header that was taken last. */
  int last(String field) {
    return (int) lastWide(field);
  }

  long lastWide(String field) {
    return parts.asList().getLast().header().field(field).get(bytes, lastStart);
  }

  /** The byte so far after the present place, or -1. */
  int ahead(int distance) {
    return position + distance < bytes.length ? Byte.toUnsignedInt(bytes[position + distance]) : -1;
  }

  private int last(Bits field) {
    return (int) field.get(bytes, lastStart);
  }

  private static boolean isVlan(int type) {
    return type == 0x8100 || type == 0x88a8 || type == 0x9100;
  }

  private int wordAt(int place) {
    return place + 2 <= bytes.length
        ? Byte.toUnsignedInt(bytes[place]) << Byte.SIZE | Byte.toUnsignedInt(bytes[place + 1])
        : -1;
  }
}
