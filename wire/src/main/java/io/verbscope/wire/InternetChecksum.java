package io.verbscope.wire;

/** The ones' complement sum of IPv4, UDP and GRE. */
final class InternetChecksum {
  private InternetChecksum() {}

  static int of(byte[] bytes, int start, int end) {
    int sum = 0;
    for (int place = start; place < end; place++) {
      sum += Byte.toUnsignedInt(bytes[place]) << ((place - start) % 2 == 0 ? Byte.SIZE : 0);
      sum = (sum & 0xffff) + (sum >> Short.SIZE);
    }
    return ~sum & 0xffff;
  }
}
