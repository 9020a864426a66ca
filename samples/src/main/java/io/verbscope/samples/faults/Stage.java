package io.verbscope.samples.faults;

import io.verbscope.samples.SideChannel;
import io.verbscope.verbs.Device;
import io.verbscope.verbs.GidEntry;
import io.verbscope.verbs.GidType;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;

/** One process's place in the lab, and its line to the other. */
final class Stage {
  static final InetAddress SERVER = InetAddress.ofLiteral("192.0.2.1");
  static final InetAddress CLIENT = InetAddress.ofLiteral("192.0.2.2");
  static final int PORT = 1;

  /** Long enough that a call which has not returned is not merely slow. */
  private static final Duration HANG = Duration.ofSeconds(7);

  final Device device;
  final InetAddress address;
  final SideChannel peer;
  private long lingerUntil = System.nanoTime();

  Stage(Device device, InetAddress address, SideChannel peer) {
    this.device = device;
    this.address = address;
    this.peer = peer;
  }

  void meet() throws IOException {
    peer.meet();
  }

  GidEntry gid(InetAddress of) {
    return device.findGid(PORT, GidType.ROCE_V2, of).orElseThrow();
  }

  /** Runs {@code samples/cable}. */
  void cable(String what) throws IOException, InterruptedException {
    if (new ProcessBuilder("cable", what).inheritIO().start().waitFor() != 0) {
      throw new IOException("'cable " + what + "' failed");
    }
  }

  /** Makes a call that will block for ever, on a thread that does not keep the process alive. */
  void hang(String thread, Runnable call) {
    Thread.ofPlatform().name(thread).daemon().start(call);
    goOnForAWhile();
  }

  /** The process will not end at once, as a service would not. */
  void goOnForAWhile() {
    lingerUntil = System.nanoTime() + HANG.toNanos();
  }

  void linger() throws InterruptedException {
    Thread.sleep(Duration.ofNanos(lingerUntil - System.nanoTime()));
  }
}
