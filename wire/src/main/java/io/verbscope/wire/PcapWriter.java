package io.verbscope.wire;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Writes Ethernet frames as a little-endian pcap file with nanosecond times. */
public final class PcapWriter {
  private static final int NANOSECOND_MAGIC = 0xa1b23c4d;
  private static final int SNAP_LENGTH = 65535;
  private static final int LINK_ETHERNET = 1;
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private final OutputStream out;

  public PcapWriter(OutputStream out) throws IOException {
    this.out = out;
    ByteBuffer header = ByteBuffer.allocate(24).order(ByteOrder.LITTLE_ENDIAN);
    header.putInt(NANOSECOND_MAGIC).putShort((short) 2).putShort((short) 4);
    header.putInt(0).putInt(0).putInt(SNAP_LENGTH).putInt(LINK_ETHERNET);
    out.write(header.array());
  }

  /** Writes what was kept of a frame that had {@code wireLength} bytes. */
  public void write(long epochNanos, byte[] frame, int wireLength) throws IOException {
    ByteBuffer header = ByteBuffer.allocate(16).order(ByteOrder.LITTLE_ENDIAN);
    header
        .putInt((int) (epochNanos / NANOS_PER_SECOND))
        .putInt((int) (epochNanos % NANOS_PER_SECOND));
    header.putInt(frame.length).putInt(wireLength);
    out.write(header.array());
    out.write(frame);
  }
}
