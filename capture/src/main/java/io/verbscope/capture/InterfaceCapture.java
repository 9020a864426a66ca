package io.verbscope.capture;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.verbscope.wire.Frame;
import io.verbscope.wire.LinkType;
import io.verbscope.wire.Packet;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Captures RoCE and priority pauses on a network interface, through libpcap. */
public final class InterfaceCapture implements LiveSource {
  private static final int ERRBUF_SIZE = 256;
  private static final int ERROR_NO_SUCH_DEVICE = -5;
  private static final int ERROR_PERM_DENIED = -8;
  private static final int TSTAMP_PRECISION_NANO = 1;

  private static final int NETMASK_UNKNOWN = -1;
  private static final short POLLIN = 1;
  // The largest RDMA MTU, and headers. libpcap gives each waiting frame a slot of the snap length.
  private static final int LONGEST_FRAME = 4096 + 512;
  private static final int SLOT_HEADER_BYTES = 128;
  private static final int LEAST_BUFFER_BYTES_A_FRAME = 4096;
  private static final long MOST_BUFFER_BYTES = 1 << 30;
  private static final int LEAST_BUFFER_BYTES = 1 << 18;
  private static final int LEAST_BATCHED_BUFFER_BYTES = 64 << 20;
  private static final int BATCH_MILLIS = 20;
  private static final String WANTED =
      "udp dst port " + Packet.ROCE_UDP_PORT + " or ether proto 0x8915 or ether proto 0x8808";
  // Linux 6.12 gives received soft-RoCE packets the time since boot.
  private static final long YEAR_2001 = TimeUnit.SECONDS.toNanos(1_000_000_000);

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
  private final String name;
  private final LinkType link;
  private final boolean batched;
  private int dropsReported;

  /** Starts capturing. A failure's message says what is missing. */
  InterfaceCapture(String interfaceName, SourceSettings settings) throws IOException {
    name = interfaceName;
    batched = settings.batched();
    MemorySegment error = arena.allocate(ERRBUF_SIZE);
    pcap = libpcap.pointer("pcap_create", arena.allocateFrom(interfaceName), error);
    if (pcap.address() == 0) {
      throw new IOException(error.getString(0));
    }
    try {
      activate(settings);
      link = LinkType.of(libpcap.call("pcap_datalink", pcap));
      if (link != LinkType.ETHERNET
          && link != LinkType.LINUX_COOKED
          && link != LinkType.LINUX_COOKED_2) {
        throw new IOException("it is not an Ethernet interface");
      }
      // Each "vlan" moves the rest of the filter past one tag.
      filter(
          link == LinkType.ETHERNET
              ? WANTED + " or (vlan and (" + WANTED + " or (vlan and (" + WANTED + "))))"
              : WANTED);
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

  @Override
  public String description() {
    return "the interface " + name + ", through libpcap";
  }

  @Override
  public String place() {
    return name;
  }

  @Override
  public LinkType link() {
    return link;
  }

  @Override
  public @Nullable Frame next() throws IOException {
    if (check(libpcap.next(pcap, headerOut, dataOut)) == 0) {
      return null;
    }
    MemorySegment header = headerOut.get(ADDRESS, 0).reinterpret(HEADER_BYTES);
    MemorySegment data = dataOut.get(ADDRESS, 0).reinterpret(header.get(JAVA_INT, CAPTURED_LENGTH));
    long time =
        TimeUnit.SECONDS.toNanos(header.get(JAVA_LONG, SECONDS)) + header.get(JAVA_LONG, NANOS);
    if (time < YEAR_2001) {
      time += Instant.EPOCH.until(Instant.now(), ChronoUnit.NANOS) - System.nanoTime();
    }
    return new Frame(time, link, data.toArray(JAVA_BYTE), header.get(JAVA_INT, WIRE_LENGTH), name);
  }

  @Override
  public void await(int millis) {
    libpcap.poll(pollRequest, millis);
  }

  // The kernel's timer may skip a period, and is coarse.
  @Override
  public long holdNanos() {
    return batched ? TimeUnit.MILLISECONDS.toNanos(5 * BATCH_MILLIS) : 0;
  }

  @Override
  public Drops newDrops() throws IOException {
    check(libpcap.call("pcap_stats", pcap, statistics));
    int total = statistics.getAtIndex(JAVA_INT, 1);
    long drops = Integer.toUnsignedLong(total - dropsReported);
    dropsReported = total;
    return new Drops(drops, 0);
  }

  @Override
  public void close() {
    libpcap.call("pcap_close", pcap);
  }

  private void activate(SourceSettings settings) throws IOException {
    int snapLength = Math.min(settings.snapLength(), LONGEST_FRAME);
    check(libpcap.call("pcap_set_snaplen", pcap, snapLength));
    long bytesAFrame = Math.max(LEAST_BUFFER_BYTES_A_FRAME, snapLength + SLOT_HEADER_BYTES);
    int least = batched ? LEAST_BATCHED_BUFFER_BYTES : LEAST_BUFFER_BYTES;
    int buffer = (int) Math.clamp(settings.burst() * bytesAFrame, least, MOST_BUFFER_BYTES);
    check(libpcap.call("pcap_set_buffer_size", pcap, buffer));
    check(libpcap.call("pcap_set_tstamp_precision", pcap, TSTAMP_PRECISION_NANO));
    check(libpcap.call("pcap_set_immediate_mode", pcap, batched ? 0 : 1));
    check(libpcap.call("pcap_set_timeout", pcap, batched ? BATCH_MILLIS : 0));
    check(libpcap.call("pcap_activate", pcap));
    int direction =
        switch (settings.direction()) {
          case BOTH -> 0;
          case RX -> 1;
          case TX -> 2;
        };
    check(libpcap.call("pcap_setdirection", pcap, direction));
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
