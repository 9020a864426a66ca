package io.verbscope.agent.ffm.calls;

import io.verbscope.journal.format.AddressMap;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Says whether an address is in rdma-core, or in a library that uses it. Asking the dynamic loader
 * clears the thread's {@code dlerror} and frees its text, so another thread does that.
 */
final class Libraries {
  /** The loader's lock may be held by the very thread that waits, in a library's initializer. */
  private static final int PATIENCE_SECONDS = 20;

  /**
   * Unless it is exported it has no name. One that is {@code foreign} is not in rdma-core itself,
   * so a verb's name says nothing of its parameters.
   */
  record VerbsFunction(@Nullable String name, boolean foreign) {}

  /** By a library's base address: the bases of the libibverbs and librdmacm that it has or uses. */
  private final AddressMap<List<Long>> anchors = new AddressMap<>();

  Libraries() {
    elsewhere(Libc::errno);
  }

  /** Null if the address is anywhere else. */
  @Nullable VerbsFunction functionAt(long address) {
    Libc.Place place = Libc.placeOf(address);
    if (place == null) {
      return null;
    }
    List<Long> known = anchors.get(place.base());
    if (known == null) {
      known =
          elsewhere(
              () ->
                  Libc.pinIfItHas(place, List.of("ibv_open_device", "rdma_create_event_channel")));
      anchors.put(place.base(), known);
    }
    return known.isEmpty()
        ? null
        : new VerbsFunction(place.symbol(), !known.contains(place.base()));
  }

  private static <T> T elsewhere(Callable<T> question) {
    FutureTask<T> answer = new FutureTask<>(question);
    Thread.ofPlatform()
        .name("verbscope-symbols")
        .daemon()
        .inheritInheritableThreadLocals(false)
        .start(answer);
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return answer.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } catch (ExecutionException | TimeoutException e) {
      throw new IllegalStateException("the dynamic loader did not answer", e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
