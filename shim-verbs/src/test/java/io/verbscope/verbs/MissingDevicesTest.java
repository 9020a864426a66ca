package io.verbscope.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbscope.host.RdmaSysfs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MissingDevicesTest {
  @Test
  void eachMissingPieceIsNamedInTurn(@TempDir Path root) throws IOException {
    RdmaSysfs kernel = new RdmaSysfs(root);
    assertThat(MissingDevices.explain(kernel)).contains("modprobe rdma_rxe");

    Files.createDirectories(root.resolve("sys/class/infiniband/mlx5_0"));
    assertThat(MissingDevices.explain(kernel)).contains("mlx5_0", "modprobe ib_uverbs");

    Files.createDirectories(root.resolve("sys/class/infiniband_verbs"));
    assertThat(MissingDevices.explain(kernel)).contains("--device /dev/infiniband");

    Files.createDirectories(root.resolve("dev/infiniband/uverbs0"));
    assertThat(MissingDevices.explain(kernel)).contains("ibverbs-providers");
  }
}
