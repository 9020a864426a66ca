package io.verbscope.capture;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Captures UDP packets to one port on an Ethernet interface, through libpcap. For one thread at a
 * time.
 */
public final class InterfaceCapture implements AutoCloseable {
  private static final int ERRBUF_SIZE = 256;
  private static final int ERROR_NO_SUCH_DEVICE = -5;
  private static final int ERROR_PERM_DENIED = -8;
  private static final int TSTAMP_PRECISION_NANO = 1;
  private static final int DLT_EN10MB = 1;
  private static final int NETMASK_UNKNOWN = -1;
  private static final short POLLIN = 1;
  private static final int KERNEL_BUFFER_BYTES = 16 << 20;

  // struct pcap_pkthdr
  private static final int SECONDS = 0;
  private static final int NANOS = 8;
  private static final int CAPTURED_LENGTH = 16;
  private static final int WIRE_LENGTH = 20;
  private static final int HEADER_BYTES = 24;

  private final Libpcap libpcap = new Libpcap();
  private final Arena arena = Arena.ofAuto();
  private final MemorySegment headerOut = arena.allocate(ADDRESS);
  private final MemorySegment dataOut = arena.allocate(ADDRESS);
  // struct pollfd: descriptor, events, returned events
  private final MemorySegment pollRequest = arena.allocate(JAVA_INT, 2);
  // struct pcap_stat: received, dropped, dropped by the interface
  private final MemorySegment statistics = arena.allocate(JAVA_INT, 3);
  private final MemorySegment pcap;
  private int dropsReported;

  /** Starts capturing. A failure's message says what is missing. */
  public InterfaceCapture(String interfaceName, int udpPort, int snapLength) throws IOException {
    MemorySegment error = arena.allocate(ERRBUF_SIZE);
    pcap = libpcap.pointer("pcap_create", arena.allocateFrom(interfaceName), error);
    if (pcap.address() == 0) {
      throw new IOException(error.getString(0));
    }
    try {
      activate(snapLength);
      filter("udp dst port " + udpPort + " or (vlan and udp dst port " + udpPort + ")");
      if (libpcap.call("pcap_setnonblock", pcap, 1, error) < 0) {
        throw new IOException(error.getString(0));
      }
      pollRequest.set(JAVA_INT, 0, libpcap.call("pcap_get_selectable_fd", pcap));
      pollRequest.set(JAVA_SHORT, Integer.BYTES, POLLIN);
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  /** The next frame, or null if none is waiting. */
  public @Nullable Frame next() throws IOException {
    if (check(libpcap.next(pcap, headerOut, dataOut)) == 0) {
      return null;
    }
    MemorySegment header = headerOut.get(ADDRESS, 0).reinterpret(HEADER_BYTES);
    MemorySegment data = dataOut.get(ADDRESS, 0).reinterpret(header.get(JAVA_INT, CAPTURED_LENGTH));
    long time =
        TimeUnit.SECONDS.toNanos(header.get(JAVA_LONG, SECONDS)) + header.get(JAVA_LONG, NANOS);
    return new Frame(time, data.toArray(JAVA_BYTE), header.get(JAVA_INT, WIRE_LENGTH));
  }

  /** Returns when a frame may be waiting, or after this long. */
  public void await(int millis) {
    libpcap.poll(pollRequest, millis);
  }

  /** How many packets the kernel has dropped since this was last asked. */
  public long newDrops() throws IOException {
    check(libpcap.call("pcap_stats", pcap, statistics));
    int total = statistics.getAtIndex(JAVA_INT, 1);
    long drops = Integer.toUnsignedLong(total - dropsReported);
    dropsReported = total;
    return drops;
  }

  @Override
  public void close() {
    libpcap.call("pcap_close", pcap);
  }

  private void activate(int snapLength) throws IOException {
    check(libpcap.call("pcap_set_snaplen", pcap, snapLength));
    check(libpcap.call("pcap_set_buffer_size", pcap, KERNEL_BUFFER_BYTES));
    check(libpcap.call("pcap_set_tstamp_precision", pcap, TSTAMP_PRECISION_NANO));
    // Otherwise the last packets before a failure could still be held back when the process ends.
    check(libpcap.call("pcap_set_immediate_mode", pcap, 1));
    check(libpcap.call("pcap_activate", pcap));
    if (libpcap.call("pcap_datalink", pcap) != DLT_EN10MB) {
      throw new IOException("it is not an Ethernet interface");
    }
  }

  private void filter(String expression) throws IOException {
    // struct bpf_program: a length and a pointer
    MemorySegment program = arena.allocate(ADDRESS, 2);
    check(
        libpcap.call(
            "pcap_compile", pcap, program, arena.allocateFrom(expression), 1, NETMASK_UNKNOWN));
    try {
      check(libpcap.call("pcap_setfilter", pcap, program));
    } finally {
      libpcap.call("pcap_freecode", program);
    }
  }

  private int check(int status) throws IOException {
    if (status == ERROR_NO_SUCH_DEVICE) {
      throw new IOException("there is no such network interface");
    }
    if (status == ERROR_PERM_DENIED) {
      throw new IOException("capturing needs the capability CAP_NET_RAW");
    }
    if (status < 0) {
      String detail = libpcap.text("pcap_geterr", pcap);
      throw new IOException(detail.isEmpty() ? libpcap.text("pcap_statustostr", status) : detail);
    }
    return status;
  }
}
