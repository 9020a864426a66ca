package io.verbscope.wire;

import io.verbscope.wire.OtherTraffic.Kind;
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
  private static final int IPV6_FRAGMENT = 44;
  private static final int TCP = 6;
  private static final int GRE = 47;
  private static final int BRIDGED_ETHERNET = 0x6558;
  private static final int ERSPAN_1_OR_2 = 0x88be;
  private static final int ERSPAN_3 = 0x22eb;
  private static final int ERSPAN_OF_IP = 2;
  private static final int ERSPAN_PLATFORM_BYTES = 8;
  private static final int VXLAN_PORT = 4789;
  private static final int LINUX_VXLAN_PORT = 8472;
  private static final int MOST_TUNNELS = 4;

  private static final Bits PFC_OPCODE = Header.PFC.field("opcode");
  private static final Bits IPV4_VERSION = Header.IPV4.field("version");
  private static final Bits IPV4_PROTOCOL = Header.IPV4.field("protocol");
  private static final Bits IPV4_FRAGMENT = Header.IPV4.field("fragment");
  private static final Bits IPV4_HEADER_WORDS = Header.IPV4.field("header_words");
  private static final Bits IPV4_LENGTH = Header.IPV4.field("length");
  private static final Bits IPV6_LENGTH = Header.IPV6.field("length");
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
  private Parts parts = new Parts();
  private Tunnel tunnel = Tunnel.NONE;
  private int tunnels;
  private Kind other = Kind.CUT;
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
      case ETHERNET -> ethernet();
      case LINUX_COOKED -> afterLinkHeader(14, 16);
      case LINUX_COOKED_2 -> afterLinkHeader(0, 20);
      case RAW_IP -> ip();
      case INFINIBAND -> infiniband();
      case OTHER -> passOver(Kind.UNKNOWN_LINK);
    };
  }

  /** What the frame is, once {@link #dissect} has found no packet in it. */
  Kind other() {
    return other;
  }

  private @Nullable Packet ethernet() {
    return afterLinkHeader(12, 14);
  }

  private @Nullable Packet afterLinkHeader(int typeAt, int headerBytes) {
    int type = wordAt(position + typeAt);
    position += headerBytes;
    while (isVlan(type)) {
      if (!take(Header.VLAN)) {
        return null;
      }
      type = wordAt(position);
      position += 2;
    }
    return switch (type) {
      case -1 -> null;
      case IPV4 -> ipv4();
      case IPV6 -> ipv6();
      case ROCE_V1 -> global() ? transport(Protocol.ROCE_V1) : null;
      case MAC_CONTROL ->
          take(Header.PFC) && last(PFC_OPCODE) == PRIORITY_PAUSE
              ? new Packet(frame, Protocol.PFC, tunnel, parts, position, position)
              : passOver(Kind.OTHER_ETHERNET);
      default -> passOver(Kind.OTHER_ETHERNET);
    };
  }

  private @Nullable Packet ip() {
    return ahead(0) >> 4 == 6 ? ipv6() : ipv4();
  }

  private @Nullable Packet ipv4() {
    int start = position;
    if (!take(Header.IPV4)) {
      return null;
    }
    if (last(IPV4_VERSION) != 4 || 4 * last(IPV4_HEADER_WORDS) < Header.IPV4.size()) {
      return passOver(Kind.OTHER_IP);
    }
    if (last(IPV4_FRAGMENT) != 0) {
      return passOver(Kind.IP_FRAGMENT);
    }
    position = start + 4 * last(IPV4_HEADER_WORDS);
    return afterIp(last(IPV4_PROTOCOL), start + last(IPV4_LENGTH));
  }

  private @Nullable Packet ipv6() {
    if (!take(Header.IPV6)) {
      return null;
    }
    if (last(IPV6_VERSION) != 6) {
      return passOver(Kind.OTHER_IP);
    }
    int ipEnd = position + last(IPV6_LENGTH);
    int next = last(IPV6_NEXT_HEADER);
    while (IPV6_OPTIONS.contains(next) && position + 2 <= bytes.length) {
      next = Byte.toUnsignedInt(bytes[position]);
      position += 8 + 8 * Byte.toUnsignedInt(bytes[position + 1]);
    }
    return next == IPV6_FRAGMENT ? passOver(Kind.IP_FRAGMENT) : afterIp(next, ipEnd);
  }

  private @Nullable Packet afterIp(int protocol, int ipEnd) {
    return switch (protocol) {
      case UDP -> udp();
      case GRE -> gre();
      case TCP -> passOver(Iwarp.isIn(bytes, position, ipEnd) ? Kind.IWARP : Kind.TCP);
      default -> passOver(Kind.OTHER_IP);
    };
  }

  private @Nullable Packet udp() {
    int start = position;
    if (!take(Header.UDP)) {
      return null;
    }
    return switch (last(UDP_DEST_PORT)) {
      case Packet.ROCE_UDP_PORT -> {
        end = start + last(UDP_LENGTH);
        yield transport(Protocol.ROCE_V2);
      }
      case VXLAN_PORT, LINUX_VXLAN_PORT -> take(Header.VXLAN) && enterTunnel() ? ethernet() : null;
      default -> passOver(Kind.UDP);
    };
  }

  private @Nullable Packet gre() {
    if (!take(Header.GRE)) {
      return null;
    }
    if (last("version") != 0 || last("has_routing") != 0) {
      return passOver(Kind.UNKNOWN_TUNNEL);
    }
    int protocol = last("protocol");
    boolean hasKey = last("has_key") != 0;
    boolean hasSequence = last("has_sequence") != 0;
    if ((last("has_checksum") != 0 && !take(Header.GRE_CHECKSUM))
        || (hasKey && !take(Header.GRE_KEY))
        || (hasSequence && !take(Header.GRE_SEQUENCE))) {
      return null;
    }
    return switch (protocol) {
      case IPV4, IPV6 -> enterTunnel() ? ip() : null;
      case BRIDGED_ETHERNET -> enterTunnel() ? ethernet() : null;
      // Type I has neither a sequence number nor a header of its own.
      case ERSPAN_1_OR_2 ->
          (!hasSequence || take(Header.ERSPAN_2)) && enterTunnel() ? ethernet() : null;
      case ERSPAN_3 -> erspan3();
      default -> passOver(Kind.UNKNOWN_TUNNEL);
    };
  }

  private @Nullable Packet erspan3() {
    if (!take(Header.ERSPAN_3)) {
      return null;
    }
    int frameType = last("frame_type");
    position += last("has_platform") * ERSPAN_PLATFORM_BYTES;
    return switch (frameType) {
      case 0 -> enterTunnel() ? ethernet() : null;
      case ERSPAN_OF_IP -> enterTunnel() ? ip() : null;
      default -> passOver(Kind.UNKNOWN_TUNNEL);
    };
  }

  /** Sets the headers so far aside, so that a packet's own are those of the innermost frame. */
  private boolean enterTunnel() {
    if (++tunnels > MOST_TUNNELS) {
      other = Kind.UNKNOWN_TUNNEL;
      return false;
    }
    tunnel = tunnel.around(parts);
    parts = new Parts();
    return true;
  }

  private @Nullable Packet infiniband() {
    if (!take(Header.LRH)) {
      return null;
    }
    end = 4 * last(LRH_WORDS);
    int next = last(LRH_NEXT_HEADER);
    if (next != LOCAL_TRANSPORT && next != GLOBAL_TRANSPORT) {
      return passOver(Kind.RAW_INFINIBAND);
    }
    return next == LOCAL_TRANSPORT || global() ? transport(Protocol.INFINIBAND) : null;
  }

  private boolean global() {
    if (!take(Header.GRH)) {
      return false;
    }
    end = position + last(GRH_LENGTH);
    if (last(GRH_NEXT_HEADER) != TRANSPORT) {
      other = Kind.RAW_INFINIBAND;
      return false;
    }
    return true;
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
    return Filler.removedFrom(new Packet(frame, protocol, tunnel, parts, payloadStart, end));
  }

  private @Nullable Packet passOver(Kind kind) {
    other = kind;
    return null;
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
    return parts.last().field(field).get(bytes, lastStart);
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
