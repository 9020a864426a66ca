package io.verbscope.wire;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;

/** The ways in which a mirror or an overlay delivers an Ethernet frame. */
enum Wrapping {
  ERSPAN_1(47, "000088be"),
  ERSPAN_2(47, "100088be00000007" + "1123b2a5000abcde"),
  ERSPAN_3(47, "100022eb00000007" + "2123a2a5" + "01020304" + "0506015e"),
  ERSPAN_3_WITH_PLATFORM(
      47, "100022eb00000007" + "2123a2a501020304" + "05060153" + "0c00000100000002"),
  GRE(47, "00006558"),
  GRE_WITH_EVERY_OPTION(47, "b0006558" + "12340000" + "00abcdef" + "00000009"),
  GRE_OF_IP(47, "00000800"),
  GRE_ON_IPV6(47, "00006558"),
  VXLAN(17, "c00012b50000beef" + "0800000012345600"),
  VXLAN_OF_LINUX(17, "c00021180000beef" + "0800000012345600");

  private static final int ETHERNET_BYTES = 14;

  private final int protocol;
  private final String headers;

  Wrapping(int protocol, String headers) {
    this.protocol = protocol;
    this.headers = headers;
  }

  Frame around(Frame frame) {
    int skipped = this == GRE_OF_IP ? ETHERNET_BYTES : 0;
    byte[] inner = Arrays.copyOfRange(frame.bytes(), skipped, frame.bytes().length);
    byte[] tunnel = HexFormat.of().parseHex(headers);
    int length = tunnel.length + inner.length;
    if (protocol == 17) {
      ByteBuffer.wrap(tunnel).putChar(4, (char) length);
    }
    String ip =
        this == GRE_ON_IPV6
            ? "86dd60000000%04x%02x40%032x%032x".formatted(length, protocol, 10, 11)
            : "08004500%04x0001000040%02x0000c6336401c6336402".formatted(20 + length, protocol);
    byte[] outer = HexFormat.of().parseHex("020000000002020000000001" + ip);
    byte[] bytes =
        ByteBuffer.allocate(outer.length + length).put(outer).put(tunnel).put(inner).array();
    return new Frame(frame.epochNanos(), LinkType.ETHERNET, bytes, bytes.length, "");
  }
}
