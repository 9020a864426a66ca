package io.verbscope.verbs;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.util.Objects.requireNonNull;

import io.verbscope.verbs.internal.Errno;
import io.verbscope.verbs.internal.Ibv;
import io.verbscope.verbs.internal.IbvCq;
import io.verbscope.verbs.internal.IbvDeviceAttr;
import io.verbscope.verbs.internal.IbvGidEntry;
import io.verbscope.verbs.internal.IbvPortAttr;
import io.verbscope.verbs.internal.Memory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An open RDMA device: {@code struct ibv_context}. Ports are numbered from 1. */
public final class Device implements AutoCloseable {
  private final String name;
  private final Handle handle;

  private Device(String name, long context) {
    this.name = name;
    handle = new Handle("device", context);
  }

  /**
   * The names of this machine's devices, which may be none.
   *
   * @throws RdmaUnavailableException if libibverbs is not installed
   */
  public static List<String> names() {
    try (DeviceList list = new DeviceList()) {
      return list.names();
    }
  }

  /**
   * Opens a device by its name, such as {@code mlx5_0}.
   *
   * @throws RdmaUnavailableException if there is no such device, or no libibverbs
   */
  public static Device open(String name) {
    return openNamedOrFirst(requireNonNull(name));
  }

  /** Opens the first device, and fails as {@link #open} does. */
  public static Device openFirst() {
    return openNamedOrFirst(null);
  }

  private static Device openNamedOrFirst(@Nullable String name) {
    try (DeviceList list = new DeviceList()) {
      Map.Entry<String, Long> device = list.find(name);
      long context = Ibv.ibv_open_device(device.getValue());
      return new Device(
          device.getKey(), Failures.pointer("ibv_open_device", context, device.getKey()));
    }
  }

  public String name() {
    return name;
  }

  public DeviceAttributes queryDevice() {
    return handle.call(
        (context, scratch) -> {
          long attributes = IbvDeviceAttr.STRUCT.allocate(scratch);
          Failures.check("ibv_query_device", Ibv.ibv_query_device(context, attributes), name);
          return new DeviceAttributes(attributes);
        });
  }

  public PortAttributes queryPort(int port) {
    checkPort(port);
    return handle.call(
        (context, scratch) -> {
          long attributes = IbvPortAttr.STRUCT.allocate(scratch);
          Failures.check(
              "ibv_query_port",
              Ibv.ibv_query_port(context, port, attributes),
              name + " port " + port);
          return new PortAttributes(attributes);
        });
  }

  /** An entry of the port's partition table, in host byte order. Bit 15 marks a full member. */
  public int queryPkey(int port, int index) {
    checkPort(port);
    return handle.call(
        (context, scratch) -> {
          long pkey = scratch.allocate(JAVA_SHORT).address();
          Failures.check(
              "ibv_query_pkey", Ibv.ibv_query_pkey(context, port, index, pkey), place(port, index));
          return Memory.bigEndian16At(pkey);
        });
  }

  /** An entry of the port's GID table; empty if the entry is. */
  public Optional<GidEntry> queryGid(int port, int index) {
    checkPort(port);
    return handle.call(
        (context, scratch) -> {
          long entry = IbvGidEntry.STRUCT.allocate(scratch);
          int result = Ibv.ibv_query_gid_ex(context, port, index, entry, 0);
          if (result == Errno.ENODATA.value()) {
            return Optional.empty();
          }
          Failures.check("ibv_query_gid_ex", result, place(port, index));
          GidType type = Constants.of(GidType.values(), IbvGidEntry.GID_TYPE.get(entry));
          Gid gid = Gid.of(IbvGidEntry.GID.get(entry));
          return Optional.of(new GidEntry(index, gid, type, IbvGidEntry.NDEV_IFINDEX.get(entry)));
        });
  }

  public ProtectionDomain allocateProtectionDomain() {
    return handle.call(
        (context, _) -> {
          long pd = Failures.pointer("ibv_alloc_pd", Ibv.ibv_alloc_pd(context), name);
          return new ProtectionDomain(this, new Handle("protection domain", pd, handle));
        });
  }

  /** Creates a queue with room for at least {@code entries} completions. */
  public CompletionQueue createCompletionQueue(int entries) {
    Constants.inRange("entries", entries, 1, Integer.MAX_VALUE);
    return handle.call(
        (context, _) -> {
          long cq =
              Failures.pointer(
                  "ibv_create_cq",
                  Ibv.ibv_create_cq(context, entries, 0, 0, 0),
                  entries + " entries");
          return new CompletionQueue(
              this, new Handle("completion queue", cq, handle), IbvCq.CQE.get(cq));
        });
  }

  /**
   * Closes the device.
   *
   * @throws IllegalStateException if anything made from it is still open
   */
  @Override
  public void close() {
    handle.close(
        context -> Failures.check("ibv_close_device", Ibv.ibv_close_device(context), name));
  }

  @Override
  public String toString() {
    return name;
  }

  private String place(int port, int index) {
    return name + " port " + port + " index " + index;
  }

  static int checkPort(int port) {
    return Constants.inRange("port", port, 1, 255);
  }
}
