package io.verbscope.wire;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Makes the headers of a packet that nobody saw, marked as such. The frame has the length that the
 * packet had, and is cut where its data would begin, as a snap length would cut it.
 */
public final class PacketBuilder {
  /** Locally administered, and "REBLT" in ASCII. */
  private static final byte[] MAC = {2, 'R', 'E', 'B', 'L', 'T'};

  private static final int IPV4_IN_GID = 12;
  private static final int FIRST_DYNAMIC_PORT = 0xc000;
  private static final int DO_NOT_FRAGMENT = 2;
  private static final int VARIANT_CRC_BYTES = 2;
  private static final int MOST_HEADER_BYTES = 128;

  private final Route route;
  private final int payloadLength;
  private final byte[] bytes = new byte[MOST_HEADER_BYTES];
  private final Map<Header, Integer> starts = new EnumMap<>(Header.class);
  private final int end;
  private int position;

  public PacketBuilder(Route route, int opcode, long destQp, long psn, int payloadLength) {
    this.route = route;
    this.payloadLength = payloadLength;
    List<Header> extended = requireNonNull(Opcodes.headersOf(opcode));
    int pad = -payloadLength & 3;
    int transportBytes =
        Header.BTH.size()
            + extended.stream().mapToInt(Header::size).sum()
            + payloadLength
            + pad
            + Packet.ICRC_BYTES;
    switch (route.protocol()) {
      case INFINIBAND -> local(transportBytes);
      case ROCE_V1 -> ethernet(Dissector.ROCE_V1).global(transportBytes);
      default -> overUdp(transportBytes);
    }
    end = position + transportBytes;
    add(Header.BTH)
        .set(Header.BTH, "opcode", opcode)
        .set(Header.BTH, "pad", pad)
        .set(Header.BTH, "pkey", route.pkey());
    set(Header.BTH, "dest_qp", destQp)
        .set(Header.BTH, "psn", psn)
        .set(Header.BTH, "reserved", Packet.RECONSTRUCTED);
    extended.forEach(this::add);
  }

  public boolean has(Header header) {
    return starts.containsKey(header);
  }

  public PacketBuilder set(Header header, String field, long value) {
    header.field(field).set(bytes, requireNonNull(starts.get(header)), value);
    return this;
  }

  public Frame at(long epochNanos, String place) {
    boolean infiniband = route.protocol() == Packet.Protocol.INFINIBAND;
    int wireLength = end + (infiniband ? VARIANT_CRC_BYTES : 0);
    int known = starts.getOrDefault(Header.ATOMIC_ACK_ETH, position);
    boolean whole = payloadLength == 0 && known == position;
    Frame frame =
        new Frame(
            epochNanos,
            infiniband ? LinkType.INFINIBAND : LinkType.ETHERNET,
            Arrays.copyOf(bytes, whole ? wireLength : known),
            wireLength,
            place);
    if (whole) {
      ByteBuffer.wrap(frame.bytes())
          .putInt(position, Icrc.of(requireNonNull(Packet.in(frame)), position));
    }
    return frame;
  }

  private void local(int transportBytes) {
    boolean isGlobal = route.destGid().length > 0;
    add(Header.LRH).set(Header.LRH, "service_level", route.serviceLevel());
    set(Header.LRH, "source_lid", route.sourceLid()).set(Header.LRH, "dest_lid", route.destLid());
    set(
        Header.LRH,
        "next_header",
        isGlobal ? Dissector.GLOBAL_TRANSPORT : Dissector.LOCAL_TRANSPORT);
    if (isGlobal) {
      global(transportBytes);
    }
    set(Header.LRH, "words", (position + transportBytes) / 4);
  }

  private void global(int transportBytes) {
    add(Header.GRH)
        .addresses(Header.GRH, 0)
        .set(Header.GRH, "version", 6)
        .set(Header.GRH, "length", transportBytes);
    set(Header.GRH, "next_header", Dissector.TRANSPORT)
        .set(Header.GRH, "traffic_class", route.trafficClass())
        .set(Header.GRH, "hop_limit", route.hopLimit());
  }

  private void overUdp(int transportBytes) {
    int udpBytes = Header.UDP.size() + transportBytes;
    if (Route.isIpv4(route.destGid())) {
      ipv4(udpBytes);
    } else {
      ipv6(udpBytes);
    }
    add(Header.UDP)
        .set(Header.UDP, "source_port", FIRST_DYNAMIC_PORT)
        .set(Header.UDP, "dest_port", Packet.ROCE_UDP_PORT)
        .set(Header.UDP, "length", udpBytes);
  }

  private void ipv4(int udpBytes) {
    Header ip = Header.IPV4;
    ethernet(Dissector.IPV4)
        .add(ip)
        .addresses(ip, IPV4_IN_GID)
        .set(ip, "version", 4)
        .set(ip, "header_words", ip.size() / 4);
    set(ip, "dscp", route.trafficClass() >> 2)
        .set(ip, "length", ip.size() + udpBytes)
        .set(ip, "flags", DO_NOT_FRAGMENT);
    set(ip, "ttl", route.hopLimit()).set(ip, "protocol", Dissector.UDP);
    set(ip, "checksum", InternetChecksum.of(bytes, position - ip.size(), position));
  }

  private void ipv6(int udpBytes) {
    Header ip = Header.IPV6;
    ethernet(Dissector.IPV6)
        .add(ip)
        .addresses(ip, 0)
        .set(ip, "version", 6)
        .set(ip, "dscp", route.trafficClass() >> 2);
    set(ip, "length", udpBytes)
        .set(ip, "next_header", Dissector.UDP)
        .set(ip, "hop_limit", route.hopLimit());
  }

  private PacketBuilder ethernet(int type) {
    position = ByteBuffer.wrap(bytes).put(MAC).put(MAC).putShort((short) type).position();
    return this;
  }

  private PacketBuilder addresses(Header header, int skipped) {
    int start = position - header.size();
    header
        .field("source")
        .set(
            bytes, start, Arrays.copyOfRange(route.sourceGid(), skipped, route.sourceGid().length));
    header
        .field("destination")
        .set(bytes, start, Arrays.copyOfRange(route.destGid(), skipped, route.destGid().length));
    return this;
  }

  private PacketBuilder add(Header header) {
    starts.put(header, position);
    position += header.size();
    return this;
  }
}
