package io.verbscope.wire.file;

import io.verbscope.wire.Frame;
import io.verbscope.wire.LinkType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads pcap, in either byte order, with times in micro- or nanoseconds. */
final class Pcap implements FrameSource {
  static final int MICROSECONDS = 0xa1b2c3d4;
  static final int NANOSECONDS = 0xa1b23c4d;
  static final int FILE_HEADER_BYTES = 24;
  static final int RECORD_HEADER_BYTES = 16;

  private static final int MAJOR_VERSION = 2;

  private final Source source;
  private final long nanosPerTick;
  private final int linkType;

  Pcap(Source source) throws IOException {
    this.source = source;
    ByteBuffer header = source.read(FILE_HEADER_BYTES);
    if (header.get(0) != (byte) 0xa1) {
      source.order = ByteOrder.LITTLE_ENDIAN;
    }
    nanosPerTick = header.order(source.order).getInt(0) == NANOSECONDS ? 1 : 1000;
    Source.checkVersion("pcap", header.getChar(4), header.getChar(6), MAJOR_VERSION);
    // The high bits say whether frames end in their checksum.
    linkType = header.getInt(20) & 0xffff;
    if (linkType != Erf.LINK_TYPE && LinkType.of(linkType) == LinkType.OTHER) {
      throw new CaptureFormatException(
          "has link type "
              + linkType
              + ", and not Ethernet, Linux cooked, raw IP, ERF or InfiniBand");
    }
  }

  static boolean isMagic(int first) {
    return List.of(MICROSECONDS, NANOSECONDS).stream()
        .anyMatch(magic -> first == magic || first == Integer.reverseBytes(magic));
  }

  @Override
  public @Nullable Frame next() throws IOException {
    long offset = source.offset();
    ByteBuffer header = source.readUnlessAtEnd(RECORD_HEADER_BYTES);
    if (header == null) {
      return null;
    }
    long time =
        TimeUnit.SECONDS.toNanos(Integer.toUnsignedLong(header.getInt(0)))
            + nanosPerTick * Integer.toUnsignedLong(header.getInt(4));
    int captured =
        Source.checked("the packet", header.getInt(8), 0, Source.MOST_FRAME_BYTES, offset);
    int onTheWire = Source.checked("the packet", header.getInt(12), 0, Integer.MAX_VALUE, offset);
    return Erf.frameOf(linkType, time, source.read(captured).array(), onTheWire, "");
  }
}
