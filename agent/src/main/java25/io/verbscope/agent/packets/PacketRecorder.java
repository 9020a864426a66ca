package io.verbscope.agent.packets;

import io.verbscope.agent.probe.PacketSource;
import io.verbscope.agent.probe.Session;
import io.verbscope.agent.probe.WallClock;
import io.verbscope.capture.LiveSource;
import io.verbscope.capture.LiveSources;
import io.verbscope.capture.PacketRecords;
import io.verbscope.capture.SourceSettings;
import io.verbscope.capture.StreamCapture;
import io.verbscope.events.Event;
import io.verbscope.events.catalog.PacketEvents;
import io.verbscope.events.catalog.RecorderEvents.Probe;
import io.verbscope.journal.write.ThreadLog;
import io.verbscope.wire.Frame;
import io.verbscope.wire.Packet;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Records the packets of one source. Payloads reach the recording only if asked for. */
public final class PacketRecorder implements PacketSource {
  // Enough for a whole management datagram behind IPv6 and two VLAN tags.
  private static final int SNAP_LENGTH = 384;
  private static final int WHOLE_SNAP_LENGTH = 4096 + SNAP_LENGTH;
  private static final String STREAM = "from:";
  private static final int WAIT_MILLIS = 50;
  private static final int FRAMES_PER_ROUND = 4096;
  private static final long DROP_CHECK_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long CATCH_UP_SECONDS = 5;

  private final long started = System.nanoTime();
  private final Session session;
  private final String sourceName;
  private final boolean payload;
  private final LiveSource capture;
  private final Event packet = new Event(PacketEvents.Packet.TYPE);
  private final Queue<CountDownLatch> waiting = new ConcurrentLinkedQueue<>();
  private volatile boolean stopped;
  private long lastDropCheck = started;

  /** Packets that arrive once this has returned are captured. */
  public PacketRecorder(Session session, String sourceName, boolean payload) throws IOException {
    this.payload = payload;
    this.session = session;
    this.sourceName = sourceName;
    capture =
        open(
            sourceName,
            new SourceSettings(
                payload ? WHOLE_SNAP_LENGTH : SNAP_LENGTH,
                SourceSettings.DEFAULT_BURST,
                true,
                SourceSettings.Direction.BOTH,
                // A batch with the last packets before a crash would never be handed over.
                false));
  }

  private static LiveSource open(String name, SourceSettings settings) throws IOException {
    if (name.startsWith(STREAM)) {
      String path = name.substring(STREAM.length());
      return new StreamCapture(path, () -> new FileInputStream(path));
    }
    String[] deviceAndPort = name.split("/", 2);
    return LiveSources.open(
        deviceAndPort[0],
        deviceAndPort.length == 1 ? 1 : Integer.parseInt(deviceAndPort[1]),
        settings);
  }

  @Override
  public void start() {
    session.probeOn(Probe.CAPTURE, capture.description());
    Thread.ofPlatform()
        .name("verbscope-capture")
        .daemon()
        .inheritInheritableThreadLocals(false)
        .start(this::run);
  }

  @Override
  public void catchUp() {
    CountDownLatch caughtUp = new CountDownLatch(1);
    waiting.add(caughtUp);
    try {
      if (!stopped) {
        var _ = caughtUp.await(CATCH_UP_SECONDS, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    waiting.remove(caughtUp);
  }

  @Override
  public void stop() {
    stopped = true;
  }

  private void run() {
    try (capture) {
      ThreadLog log = session.recorder().newThreadLog();
      while (!stopped && !capture.hasEnded()) {
        CountDownLatch waiter = waiting.peek();
        long began = System.nanoTime();
        boolean caughtUp = recordWaitingFrames(log, began);
        if (waiter != null || began - lastDropCheck > DROP_CHECK_NANOS) {
          recordDrops();
        }
        if (caughtUp && waiter != null) {
          waiting.remove(waiter);
          waiter.countDown();
        } else if (caughtUp) {
          capture.await(WAIT_MILLIS);
        }
      }
      recordDrops();
    } catch (Throwable fault) {
      session.probeOff(Probe.CAPTURE, "no longer capturing on " + sourceName, fault);
    } finally {
      stopped = true;
      waiting.forEach(CountDownLatch::countDown);
    }
  }

  /** Returns whether every frame from before {@code began} is now recorded. */
  private boolean recordWaitingFrames(ThreadLog log, long began) throws IOException {
    PacketClock clock = new PacketClock(started, WallClock.epochOffset());
    long time = began;
    for (int i = 0; i < FRAMES_PER_ROUND; i++) {
      Frame frame = capture.next();
      if (frame == null) {
        return true;
      }
      time = clock.timeOf(frame.epochNanos(), System.nanoTime());
      Packet headers = PacketRecords.worthRecording(frame);
      if (headers != null) {
        log.recordStream(
            PacketRecords.fill(packet.reset(time, 0), headers, capture.place(), payload));
      }
    }
    return time > began;
  }

  private void recordDrops() throws IOException {
    long now = System.nanoTime();
    Event gap = PacketRecords.gapOf(capture.newDrops(), capture.place(), lastDropCheck, now);
    if (gap != null) {
      session.recorder().record(gap);
    }
    lastDropCheck = now;
  }
}
