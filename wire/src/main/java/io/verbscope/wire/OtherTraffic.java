package io.verbscope.wire;

import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Counts the frames that have no {@link Packet}, by what they are instead. */
public final class OtherTraffic {
  enum Kind {
    IWARP("of iWARP (RDMA over TCP, which Wireshark decodes and verbscope does not)", true),
    TCP("of TCP", false),
    UDP("of UDP to other ports than " + Packet.ROCE_UDP_PORT, false),
    IP_FRAGMENT("with a fragment of an IP packet", false),
    OTHER_IP("of other IP protocols", false),
    OTHER_ETHERNET("of other Ethernet protocols", false),
    RAW_INFINIBAND("of InfiniBand without a transport header", false),
    UNKNOWN_TUNNEL("in a tunnel that is unknown or too deep", true),
    UNKNOWN_LINK("of an unknown link type", true),
    CUT("cut before the end of a transport header", true);

    private final String words;
    private final boolean mayBeRdma;

    Kind(String words, boolean mayBeRdma) {
      this.words = words;
      this.mayBeRdma = mayBeRdma;
    }
  }

  private final Map<Kind, Long> counts = new EnumMap<>(Kind.class);

  /** As {@link Packet#in}, but a frame without a packet is counted. */
  public @Nullable Packet packetIn(Frame frame) {
    Dissector dissector = new Dissector(frame);
    Packet packet = dissector.dissect();
    if (packet == null) {
      counts.merge(dissector.other(), 1L, Long::sum);
    }
    return packet;
  }

  public long frames() {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }

  public boolean mayHideRdma() {
    return counts.keySet().stream().anyMatch(kind -> kind.mayBeRdma);
  }

  /** Such as "20 of TCP, 2 of other IP protocols". */
  public String describe() {
    return counts.entrySet().stream()
        .map(count -> count.getValue() + " " + count.getKey().words)
        .collect(Collectors.joining(", "));
  }
}
