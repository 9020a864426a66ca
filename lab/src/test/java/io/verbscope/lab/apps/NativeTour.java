package io.verbscope.lab.apps;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.verbscope.verbs.Access;
import io.verbscope.verbs.MemoryRegion;
import io.verbscope.verbs.SendRequest;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;

/**
 * All that {@code native=on} must show on real verbs, in one JVM, each part on a thread named after
 * it: {@code NativeTour PLAIN_VERBS_LIBRARY}. It starts under the agent, and ends under a late
 * attach.
 */
public final class NativeTour {
  private final SymbolLookup library;

  private NativeTour(Path library) {
    this.library = SymbolLookup.libraryLookup(library, Arena.global());
  }

  public static void main(String[] args) throws InterruptedException {
    NativeTour tour = new NativeTour(Path.of(args[0]));
    WholeTour.part("shim", NativeTour::onTheShim);
    WholeTour.part("c", tour::inC);
    WholeTour.part("disni", () -> DisniTour.run(line -> {}));
    WholeTour.part("jucx", JucxOverVerbs::transferAndCutTheWire);
    OwnAgent.tell("stop");
    WholeTour.part("late", tour::attachedLate);
  }

  private static void onTheShim() {
    try (Link link = new Link()) {
      link.far.receive(1, 0, 64);
      request(link, new SendRequest().id(2));
      link.far.await();
      request(link, new SendRequest().id(3).write(link.far.region.address(), rkeyOf(link)));
      MemoryRegion lent =
          link.far.domain.register(link.far.arena.allocate(256), Access.REMOTE_READ);
      long address = lent.address();
      int rkey = lent.remoteKey();
      request(link, new SendRequest().id(4).read(address, rkey));
      lent.close();
      request(link, new SendRequest().id(5).read(address, rkey));
      request(link, new SendRequest().id(6).write(link.far.region.address(), rkeyOf(link)));
    }
  }

  private static int rkeyOf(Link link) {
    return link.far.region.remoteKey();
  }

  private static void request(Link link, SendRequest request) {
    link.near.queuePair.post(request.buffer(link.near.region, 0, 8));
    link.near.await();
  }

  private void inC() {
    call("connect");
    call("transfer");
    call("read_what_was_freed");
    call("close");
  }

  private void attachedLate() throws InterruptedException {
    call("connect_sharing");
    OwnAgent.tell("native=on,out=late");
    // The search for contexts goes on in the background.
    for (int round = 0; round < 10; round++) {
      call("transfer");
      Thread.sleep(500);
    }
    call("read_async_event");
    call("read_what_was_freed");
    call("close");
  }

  private void call(String function) {
    try {
      var _ =
          (int)
              Linker.nativeLinker()
                  .downcallHandle(
                      library.findOrThrow("plain_" + function), FunctionDescriptor.of(JAVA_INT))
                  .invokeExact();
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
