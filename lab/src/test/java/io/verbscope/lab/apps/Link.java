package io.verbscope.lab.apps;

import io.verbscope.verbs.Access;
import io.verbscope.verbs.CompletionQueue;
import io.verbscope.verbs.Completions;
import io.verbscope.verbs.Device;
import io.verbscope.verbs.MemoryRegion;
import io.verbscope.verbs.Mtu;
import io.verbscope.verbs.ProtectionDomain;
import io.verbscope.verbs.QueuePair;
import io.verbscope.verbs.QueuePairConfig;
import io.verbscope.verbs.QueuePairType;
import io.verbscope.verbs.Route;
import io.verbscope.verbs.SendRequest;
import io.verbscope.verbs.Transition;
import java.lang.foreign.Arena;

/** Two connected queue pairs in one process: {@code near} on rxe0 and {@code far} on rxe1. */
final class Link implements AutoCloseable {
  static final int DEPTH = 4;

  final End near = new End("rxe0");
  final End far = new End("rxe1");

  static final class End implements AutoCloseable {
    final Arena arena = Arena.ofShared();
    final Device device;
    final ProtectionDomain domain;
    final CompletionQueue completions;
    final QueuePair queuePair;
    final MemoryRegion region;
    final Completions polled = new Completions(1);

    End(String name) {
      device = Device.open(name);
      domain = device.allocateProtectionDomain();
      completions = device.createCompletionQueue(64);
      queuePair =
          domain.createQueuePair(
              new QueuePairConfig(QueuePairType.RC, completions, completions)
                  .sends(DEPTH, 2)
                  .receives(DEPTH, 2));
      region =
          domain.register(
              arena.allocate(4096), Access.LOCAL_WRITE, Access.REMOTE_READ, Access.REMOTE_WRITE);
    }

    void connectTo(End peer) {
      Route route = new Route(1).toGid(peer.device.queryGid(1, 1).orElseThrow().gid(), 1);
      queuePair.modify(Transition.toInit(1, Access.REMOTE_READ, Access.REMOTE_WRITE));
      queuePair.modify(
          Transition.toReadyToReceive(route, Mtu.MTU_1024, peer.queuePair.number(), 0xff_ffff));
      queuePair.modify(Transition.toReadyToSend(0xff_ffff).timeout(20));
    }

    Completions await() {
      while (completions.poll(polled) == 0) {
        Thread.onSpinWait();
      }
      return polled;
    }

    @Override
    public void close() {
      queuePair.close();
      region.close();
      completions.close();
      domain.close();
      device.close();
      arena.close();
    }
  }

  Link() {
    near.connectTo(far);
    far.connectTo(near);
  }

  SendRequest write(long id) {
    return new SendRequest()
        .id(id)
        .write(far.region.address(), far.region.remoteKey())
        .buffer(near.region, 0, 8);
  }

  @Override
  public void close() {
    near.close();
    far.close();
  }
}
