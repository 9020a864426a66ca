package io.verbscope.host;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** The kernel's view of RDMA devices. */
public final class RdmaSysfs {
  private static final int GID_BYTES = 16;

  private final Path root;

  /** Reads the {@code sys} and {@code dev} folders under {@code root}. */
  public RdmaSysfs(Path root) {
    this.root = root;
  }

  public static RdmaSysfs ofThisMachine() {
    return new RdmaSysfs(Path.of("/"));
  }

  public List<String> devices() {
    return KernelFiles.list(root.resolve("sys/class/infiniband"));
  }

  /** Whether {@code ib_uverbs}, which lets programs use the devices, is loaded. */
  public boolean hasUserVerbs() {
    return Files.isDirectory(root.resolve("sys/class/infiniband_verbs"));
  }

  /** Whether any {@code /dev/infiniband/uverbs*} exists; a container may have been given none. */
  public boolean hasDeviceNodes() {
    return KernelFiles.list(root.resolve("dev/infiniband")).stream()
        .anyMatch(name -> name.startsWith("uverbs"));
  }

  public Optional<byte[]> gid(String device, int port, int index) {
    Optional<String> text = KernelFiles.read(port(device, port).resolve("gids/" + index));
    try {
      return text.map(gid -> HexFormat.of().parseHex(gid.replace(":", "")))
          .filter(gid -> gid.length == GID_BYTES);
    } catch (IllegalArgumentException notHex) {
      return Optional.empty();
    }
  }

  public Optional<Integer> lid(String device, int port) {
    try {
      return KernelFiles.read(port(device, port).resolve("lid")).map(Integer::decode);
    } catch (NumberFormatException notANumber) {
      return Optional.empty();
    }
  }

  private Path port(String device, int port) {
    return root.resolve("sys/class/infiniband/" + device + "/ports/" + port);
  }
}
