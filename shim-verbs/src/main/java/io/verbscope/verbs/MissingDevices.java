package io.verbscope.verbs;

import io.verbscope.host.RdmaSysfs;
import java.util.List;

/** Says why libibverbs found no device, from what the kernel shows. */
final class MissingDevices {
  private MissingDevices() {}

  static String explain(RdmaSysfs kernel) {
    List<String> devices = kernel.devices();
    if (devices.isEmpty()) {
      return "No RDMA device was found. Load your adapter's driver (such as 'modprobe mlx5_ib'), or"
          + " make a software device: 'modprobe rdma_rxe && rdma link add rxe0 type rxe"
          + " netdev INTERFACE'.";
    }
    String found = "The kernel has " + String.join(", ", devices) + ", but ";
    if (!kernel.hasUserVerbs()) {
      return found + "does not offer devices to programs. Load the module: 'modprobe ib_uverbs'.";
    }
    if (!kernel.hasDeviceNodes()) {
      return found
          + "/dev/infiniband has no uverbs device. In a container, pass it in: '--device"
          + " /dev/infiniband'.";
    }
    return found
        + "libibverbs has no driver for it. Install the providers: 'apt-get install"
        + " ibverbs-providers'.";
  }
}
