package io.verbscope.journal.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbscope.events.Event;
import io.verbscope.events.catalog.WorkEvents.PostSend;
import io.verbscope.journal.format.RingCodec;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Against a model of a work queue. */
class RequestLogTest {
  private static final long THREAD = 1;
  private static final long PLENTY = 1 << 20;

  @SuppressWarnings("ArrayRecordComponent")
  private record Request(long id, boolean isSignaled, byte[] record) {}

  private final Deque<Request> outstanding = new ArrayDeque<>();
  private long time;

  @Property(tries = 300, seed = "1")
  void withDistinctIdsAndRoomTheFailedRequestIsFound(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    RequestLog log = run(random, PLENTY, Long.MAX_VALUE);
    Request failed = nextToFail(random);

    assertThat(log.find(failed.id, THREAD)).isEqualTo(failed.record);
  }

  @Property(tries = 1000, seed = "2")
  void withRepeatedIdsOrLittleRoomItIsNeverAnotherRequest(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    RequestLog log = run(random, random.nextInt(2000), 1 + random.nextInt(4));
    Request failed = nextToFail(random);

    assertThat(log.find(failed.id, THREAD)).isIn(failed.record, RequestLog.IN_DOUBT);
  }

  @Example
  void aQueueThatKeepsUpTakesLittleRoomAndGivesItBack() {
    AtomicLong wordsLeft = new AtomicLong(PLENTY);
    RequestLog log = new RequestLog(PostSend.REQUEST.wrId(), false, wordsLeft);
    for (int i = 0; i < 100_000; i++) {
      post(log, 0, true);
      succeed(log);
    }
    post(log, 0, true);

    assertThat(log.find(0, THREAD)).isEqualTo(outstanding.element().record);
    assertThat(wordsLeft.get()).isGreaterThan(PLENTY - 100);
    log.close();
    assertThat(wordsLeft.get()).isEqualTo(PLENTY);
  }

  private RequestLog run(SplittableRandom random, long words, long ids) {
    outstanding.clear();
    RequestLog log = new RequestLog(PostSend.REQUEST.wrId(), false, new AtomicLong(words));
    int signalEvery = 1 + random.nextInt(5);
    for (int steps = random.nextInt(500); steps > 0; steps--) {
      if (random.nextInt(3) == 0 && outstanding.stream().anyMatch(Request::isSignaled)) {
        succeed(log);
      } else {
        post(log, random.nextLong(ids), random.nextInt(signalEvery) == 0);
      }
    }
    post(log, random.nextLong(ids), true);
    return log;
  }

  private void post(RequestLog log, long id, boolean isSignaled) {
    Event post = new Event(PostSend.TYPE).reset(time++, 0).set(PostSend.REQUEST.wrId(), id);
    post.threadId(THREAD);
    long[] words = new long[16];
    RingCodec.pack(post, words, 0);
    outstanding.add(new Request(id, isSignaled, RingCodec.bytesOf(words, 0)));
    log.add(post, isSignaled);
  }

  private void succeed(RequestLog log) {
    Request done;
    do {
      done = outstanding.remove();
    } while (!done.isSignaled);
    log.succeeded(THREAD);
  }

  /** Unsignaled requests before it may have succeeded in silence. */
  private Request nextToFail(SplittableRandom random) {
    while (!outstanding.element().isSignaled && random.nextBoolean()) {
      outstanding.remove();
    }
    return outstanding.element();
  }
}
