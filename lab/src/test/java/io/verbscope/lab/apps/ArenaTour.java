package io.verbscope.lab.apps;

import static io.verbscope.lab.apps.Show.attempt;
import static io.verbscope.lab.apps.Show.show;

import io.verbscope.verbs.Access;
import io.verbscope.verbs.MemoryRegion;
import io.verbscope.verbs.MemoryWindow;
import io.verbscope.verbs.ReceiveRequest;
import io.verbscope.verbs.SendRequest;
import io.verbscope.verbs.WindowType;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Closes arenas too early, while the device is about to use their memory. */
@SuppressWarnings("MustBeClosedChecker") // When each is closed is the point.
final class ArenaTour {
  private static final int BYTES = 64;

  private ArenaTour() {}

  static void run() throws IOException {
    try (Link link = new Link()) {
      link.near.region.memory().setString(0, "intact");
      Arena confined = Arena.ofConfined();
      closeTooEarly(link, "confined", confined, confined.allocate(BYTES));
      Arena shared = Arena.ofShared();
      closeTooEarly(link, "shared", shared, shared.allocate(BYTES));
      Arena viewed = Arena.ofConfined();
      closeTooEarly(
          link, "buffer", viewed, MemorySegment.ofBuffer(viewed.allocate(BYTES).asByteBuffer()));
      Arena mapped = Arena.ofShared();
      closeTooEarly(link, "mapped", mapped, mapFile(mapped));
      underAWindow(link);

      Arena refused = Arena.ofConfined();
      show(
          "refused region",
          () -> link.far.domain.register(refused.allocate(BYTES), Access.REMOTE_WRITE));
      attempt("arena of a refused region", refused::close);
    }
  }

  private static void closeTooEarly(Link link, String kind, Arena arena, MemorySegment memory) {
    try (MemoryRegion region =
        link.far.domain.register(memory, Access.LOCAL_WRITE, Access.REMOTE_WRITE)) {
      link.far.queuePair.post(new ReceiveRequest().buffer(region, 0, 8));
      SendRequest write = link.write(1).write(region.address() + 8, region.remoteKey());
      attempt(kind + " arena first", arena::close);
      // If the close went through, the traffic would corrupt this process.
      if (!memory.scope().isAlive()) {
        throw new IllegalStateException("the " + kind + " arena closed under its region");
      }
      link.near.queuePair.post(write.next(link.write(2).send()));
      link.near.await();
      link.near.await();
      link.far.await();
      show(kind + " arena's data", () -> memory.getString(0) + " " + memory.getString(8));
    }
    attempt(kind + " arena last", arena::close);
  }

  private static void underAWindow(Link link) {
    Arena arena = Arena.ofConfined();
    try (MemoryRegion region =
            link.far.domain.register(arena.allocate(BYTES), Access.LOCAL_WRITE, Access.MW_BIND);
        MemoryWindow window = link.far.domain.allocateWindow(WindowType.TYPE_1)) {
      window.bind(link.far.queuePair, 3, region, 0, 8, Access.REMOTE_WRITE);
      link.far.await();
      attempt("region under a window", region::close);
      attempt("arena under a window", arena::close);
    }
    attempt("arena after a window", arena::close);
  }

  // In memory, because the kernel may refuse to pin a disk's pages for writing.
  private static MemorySegment mapFile(Arena arena) throws IOException {
    Path file = Files.createTempFile(Path.of("/dev/shm"), "region", null);
    try (FileChannel channel =
        FileChannel.open(
            file,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE)) {
      return channel.map(FileChannel.MapMode.READ_WRITE, 0, BYTES, arena);
    }
  }
}
