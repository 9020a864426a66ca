package io.verbscope.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RdmaSysfsTest {
  @Test
  void readsAPortsAddressesAndSaysNothingOfThoseItCannot(@TempDir Path root) throws IOException {
    Path port = root.resolve("sys/class/infiniband/mlx5_0/ports/1");
    Files.createDirectories(port.resolve("gids"));
    Files.writeString(port.resolve("lid"), "0x1a\n");
    Files.writeString(port.resolve("gids/0"), "fe80:0000:0000:0000:0002:c903:0001:0002\n");
    Files.writeString(port.resolve("gids/1"), "not a GID\n");
    RdmaSysfs sysfs = new RdmaSysfs(root);

    assertThat(sysfs.devices()).containsExactly("mlx5_0");
    assertThat(sysfs.lid("mlx5_0", 1)).contains(26);
    assertThat(sysfs.gid("mlx5_0", 1, 0).orElseThrow())
        .asHexString()
        .isEqualTo("FE800000000000000002C90300010002");
    assertThat(sysfs.gid("mlx5_0", 1, 1)).isEmpty();
    assertThat(sysfs.gid("mlx5_0", 1, 2)).isEmpty();
    assertThat(sysfs.lid("mlx5_0", 2)).isEmpty();
  }
}
