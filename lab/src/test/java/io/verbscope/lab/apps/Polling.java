package io.verbscope.lab.apps;

import static java.lang.foreign.MemorySegment.ofAddress;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import com.sun.management.ThreadMXBean;
import io.verbscope.journal.format.DamagedDataException;
import io.verbscope.journal.format.Ring;
import io.verbscope.verbs.raw.Ibv;
import io.verbscope.verbs.raw.IbvContext;
import io.verbscope.verbs.raw.IbvQpInitAttr;
import io.verbscope.verbs.raw.IbvSendWr;
import io.verbscope.verbs.raw.IbvWc;
import io.verbscope.verbs.raw.Memory;
import io.verbscope.verbs.raw.SendFlag;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Polls the test double: {@code Polling shim|downcall threads|errors|crash|flood}. */
public final class Polling {
  public static final int EMPTY_POLLS = 20_000;
  public static final int WAVES = 3;
  public static final int THREADS_A_WAVE = 3;
  // One round of the drain may be under way, so it takes a second.
  public static final int POLLS_AFTER_A_WAVE = 2;

  private static final int FATAL = 0xdead;
  private static final int ROUNDS = 150;
  private static final int SAME_SLOT_APART = 1024;
  private static final MethodHandle POST =
      Linker.nativeLinker()
          .downcallHandle(FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS));
  private static final MethodHandle POLL =
      Linker.nativeLinker()
          .downcallHandle(FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT, ADDRESS));

  private final long context = Ibv.ibv_open_device(Memory.pointerAt(Ibv.ibv_get_device_list(0)));
  private final long cq = Ibv.ibv_create_cq(context, 16, 0, 0, 0);
  private final long request = IbvSendWr.STRUCT.allocate(Arena.global());
  private final MemorySegment out = Arena.ofShared().allocate(IbvWc.STRUCT.size());
  private final long qp;
  private final boolean throughShim;

  private Polling(boolean throughShim) {
    this.throughShim = throughShim;
    long attributes = IbvQpInitAttr.STRUCT.allocate(Arena.global());
    IbvQpInitAttr.SEND_CQ.set(attributes, cq);
    IbvQpInitAttr.RECV_CQ.set(attributes, cq);
    qp = Ibv.ibv_create_qp(Ibv.ibv_alloc_pd(context), attributes);
  }

  public static void main(String[] args) throws InterruptedException, IOException {
    Polling polling = new Polling(args[0].equals("shim"));
    polling.idle();
    switch (args[1]) {
      case "threads" -> polling.idleInWaves();
      case "errors" -> polling.fail();
      case "crash" -> polling.poll(FATAL);
      default -> System.out.println(polling.fewestBytesAPost());
    }
  }

  private void idle() {
    for (int i = 0; i < EMPTY_POLLS; i++) {
      expect(0, poll(1));
    }
  }

  /** All share a slot of the agent's table, and later waves get the rings of earlier ones. */
  private void idleInWaves() throws InterruptedException, IOException {
    for (int wave = 0; wave < WAVES; wave++) {
      List<Thread> threads = new ArrayList<>();
      while (threads.size() < THREADS_A_WAVE) {
        Thread thread = new Thread(this::idle, "poller-" + wave + "-" + threads.size());
        if (thread.threadId() % SAME_SLOT_APART == 0) {
          threads.add(thread);
        }
      }
      threads.forEach(Thread::start);
      for (Thread thread : threads) {
        thread.join();
      }
      awaitFreeRings();
    }
  }

  /** The drain frees the rings of ended threads in the round in which it reports empty polls. */
  private void awaitFreeRings() throws InterruptedException, IOException {
    for (int round = 0; round < POLLS_AFTER_A_WAVE; round++) {
      expect(0, poll(1));
      while (hasUnreportedPolls()) {
        Thread.sleep(20);
      }
    }
  }

  private static boolean hasUnreportedPolls() throws IOException {
    for (Path ring : OwnRings.files()) {
      if (open(ring).unreportedEmptyPolls(0) != null) {
        return true;
      }
    }
    return false;
  }

  private static Ring open(Path ring) throws IOException {
    try (FileChannel file = FileChannel.open(ring)) {
      return Ring.open(file.map(FileChannel.MapMode.READ_ONLY, 0, file.size()));
    } catch (DamagedDataException damage) {
      throw new IOException(damage);
    }
  }

  private void fail() {
    IbvSendWr.SEND_FLAGS.set(request, SendFlag.FENCE.value());
    expect(0, post());
    expect(1, poll(1));
    expect(-1, poll(0));
    idle();
  }

  /** The fewest of any round, which is once the JIT has settled. */
  private long fewestBytesAPost() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long fewest = Long.MAX_VALUE;
    for (int round = 0; round < ROUNDS && fewest > 0; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < Flood.POSTS_PER_ROUND; i++) {
        postAndPollTwice();
      }
      long bytes = threads.getCurrentThreadAllocatedBytes() - before;
      fewest = Math.min(fewest, bytes / Flood.POSTS_PER_ROUND);
    }
    return fewest;
  }

  private void postAndPollTwice() {
    expect(0, post());
    expect(1, poll(1));
    expect(0, poll(1));
  }

  private int post() {
    if (throughShim) {
      return Ibv.ibv_post_send(qp, request, out.address());
    }
    try {
      MemorySegment function = ofAddress(IbvContext.POST_SEND.get(context));
      return (int) POST.invokeExact(function, ofAddress(qp), ofAddress(request), out);
    } catch (Throwable thrown) {
      throw new IllegalStateException(thrown);
    }
  }

  private int poll(int capacity) {
    if (throughShim) {
      return Ibv.ibv_poll_cq(cq, capacity, out.address());
    }
    try {
      MemorySegment function = ofAddress(IbvContext.POLL_CQ.get(context));
      return (int) POLL.invokeExact(function, ofAddress(cq), capacity, out);
    } catch (Throwable thrown) {
      throw new IllegalStateException(thrown);
    }
  }

  private static void expect(int wanted, int result) {
    if (result != wanted) {
      throw new IllegalStateException("a call gave " + result + ", not " + wanted);
    }
  }
}
