package io.verbscope.lab.apps;

import static io.verbscope.lab.apps.Show.attempt;
import static io.verbscope.lab.apps.Show.show;

import io.verbscope.verbs.Device;
import io.verbscope.verbs.MemoryRegion;
import io.verbscope.verbs.ProtectionDomain;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** For the test double: how long a region keeps its memory, across threads and collections. */
@SuppressWarnings("MustBeClosedChecker") // When each is closed is the point.
public final class RegionLifetimes {
  private static final int RACES = 2_000;
  // With a heap of 16 MB, a few bytes left behind by each would fill it.
  private static final int MANY = 1_000_000;

  private final ProtectionDomain domain = Device.openFirst().allocateProtectionDomain();

  private RegionLifetimes() {}

  public static void main(String[] args) {
    RegionLifetimes lifetimes = new RegionLifetimes();
    lifetimes.collected("automatic", () -> Arena.ofAuto().allocate(8));
    lifetimes.collected("direct", () -> MemorySegment.ofBuffer(ByteBuffer.allocateDirect(8)));
    lifetimes.twoRegions();
    if (!List.of(args).contains("briefly")) {
      lifetimes.otherThreads();
      lifetimes.registeredAgain();
      show("closed under a region in a race", lifetimes::race);
      attempt("many regions", lifetimes::many);
    }
  }

  // A scope is collected when its memory is freed: it belongs to the arena, or holds the buffer.
  private void collected(String kind, Supplier<MemorySegment> source) {
    WeakReference<MemoryRegion> region = new WeakReference<>(domain.register(source.get()));
    WeakReference<Object> scope = new WeakReference<>(region.get().memory().scope());
    System.gc();
    show(kind + " kept while open", () -> scope.get() != null);
    region.get().close();
    System.gc();
    show(kind + " kept once closed", () -> scope.get() != null);
  }

  private void twoRegions() {
    Arena arena = Arena.ofConfined();
    MemoryRegion first = domain.register(arena.allocate(8));
    MemoryRegion second = domain.register(arena.allocate(8));
    first.close();
    first.close();
    attempt("one of two regions closed twice", arena::close);
    second.close();
    attempt("both regions closed", arena::close);
    show("closed arena", () -> domain.register(first.memory()));
  }

  private void otherThreads() {
    Arena arena = Arena.ofConfined();
    MemorySegment memory = arena.allocate(8);
    CompletableFuture.runAsync(domain.register(memory)::close).join();
    MemoryRegion region = CompletableFuture.supplyAsync(() -> domain.register(memory)).join();
    attempt("registered by another thread", arena::close);
    region.close();
    attempt("closed by another thread", arena::close);
  }

  private void registeredAgain() {
    MemoryRegion owner = domain.allocate(8);
    MemoryRegion borrower = domain.register(owner.memory());
    attempt("owner first", owner::close);
    borrower.close();
    owner.close();
    show("owner's memory at last", () -> owner.memory().scope().isAlive());
  }

  /** Returns how often both the registration and the close succeeded. */
  private int race() {
    int both = 0;
    for (int i = 0; i < RACES; i++) {
      Arena arena = Arena.ofShared();
      MemorySegment memory = arena.allocate(8);
      CompletableFuture<Void> closing = CompletableFuture.runAsync(arena::close);
      try (MemoryRegion region = domain.register(memory)) {
        closing.join();
        both++;
      } catch (CompletionException closeRefused) {
        arena.close();
      } catch (IllegalStateException registrationRefused) {
        closing.join();
      }
    }
    return both;
  }

  private void many() {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment memory = arena.allocate(8);
      for (int i = 0; i < MANY; i++) {
        domain.register(memory).close();
      }
    }
  }
}
