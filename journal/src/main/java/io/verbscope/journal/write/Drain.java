package io.verbscope.journal.write;

import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import io.verbscope.events.catalog.RecorderEvents.ThreadEnded;
import io.verbscope.events.catalog.WorkEvents.EmptyPolls;
import io.verbscope.journal.format.BatchEncoder;
import io.verbscope.journal.format.BatchFile;
import io.verbscope.journal.format.BatchHeader;
import io.verbscope.journal.format.DamagedDataException;
import io.verbscope.journal.format.ReusedEvents;
import io.verbscope.journal.format.Ring;
import io.verbscope.journal.format.RingCodec;
import io.verbscope.journal.retention.Retention;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Moves records from the rings to the journal, and shows each to a listener on the way. */
final class Drain {
  private static final long STUCK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private final RingPool rings;
  private final OwnFolder folder;
  private final Journal journal;
  private final Retention retention;
  private final Headway headway;
  private final Consumer<Event> listener;
  private final BatchEncoder batch = new BatchEncoder();
  private final ReusedEvents events = new ReusedEvents();
  private long sequence;

  Drain(
      RingPool rings,
      OwnFolder folder,
      Journal journal,
      Retention retention,
      Headway headway,
      Consumer<Event> listener) {
    this.rings = rings;
    this.folder = folder;
    this.journal = journal;
    this.retention = retention;
    this.headway = headway;
    this.listener = listener;
  }

  /** Takes what each ring holds now. Returns the fullest ring's share, from 0 to 1. */
  double pass() throws DamagedDataException, IOException {
    List<RingFile> all = rings.all();
    long[] ends = new long[all.size()];
    // The control ring is looked at last and drained first, so an object is made before it is used.
    for (int i = ends.length - 1; i >= 0; i--) {
      ends[i] = all.get(i).ring.written();
    }
    double fullest = 0;
    for (int i = 0; i < ends.length; i++) {
      Ring ring = all.get(i).ring;
      fullest = Math.max(fullest, (double) drain(ring, ends[i]) / ring.capacity());
    }
    return fullest;
  }

  /**
   * Reports empty polls, and frees the rings of threads that have ended. Those that are named had
   * ended before the last pass.
   */
  void tidy(List<Long> endedThreads) throws DamagedDataException, IOException {
    noticeDeletion();
    for (RingFile file : rings.all()) {
      Thread owner = file.owner;
      boolean ended = owner != null && !owner.isAlive();
      if (ended) {
        // The ring has no other writer now, so this thread may stand in.
        drain(file.ring);
        file.writer.reportDrops();
        drain(file.ring);
      }
      reportEmptyPolls(file.ring);
      if (ended) {
        rings.giveBack(file);
      }
    }
    reportEnds(endedThreads);
  }

  /**
   * Moves everything into the journal, ends it with a record of this type, and deletes the rings.
   */
  void finish(EventType ending) throws DamagedDataException, IOException {
    pass();
    noticeDeletion();
    for (RingFile file : rings.all()) {
      drain(file.ring);
      for (Event event : file.ring.lastWords()) {
        if (!event.isEntry() || isStuck(file.ring)) {
          add(event);
        }
      }
      append(file.ring.id(), BatchHeader.RING_CLOSED);
    }
    add(new Event(ending).reset(System.nanoTime(), 0));
    append(BatchHeader.NO_RING, 0);
    for (RingFile file : rings.all()) {
      file.delete();
    }
  }

  // A daemon thread that polls or posts in a loop is always in a call, and that is no news.
  private static boolean isStuck(Ring ring) {
    long progress = ring.progress();
    long deadline = System.nanoTime() + STUCK_NANOS;
    while (ring.progress() == progress && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(STUCK_NANOS / 100);
    }
    return ring.progress() == progress;
  }

  private void drain(Ring ring) throws DamagedDataException, IOException {
    drain(ring, ring.written());
  }

  private long drain(Ring ring, long end) throws DamagedDataException, IOException {
    long start = ring.drained();
    long position = start;
    while (position < end) {
      Event event = RingCodec.read(ring, position, end, events);
      position += RingCodec.wordsOf(event);
      add(event);
      if (position == end || batch.isFull()) {
        // In this order, a crash leaves a record in both places rather than in neither.
        append(ring.id(), position);
        ring.release(position);
        if (retention.isPartFull()) {
          beginFile(false);
        }
      }
    }
    return end - start;
  }

  private void reportEmptyPolls(Ring ring) throws IOException {
    Event polls = ring.unreportedEmptyPolls(System.nanoTime());
    if (polls != null) {
      ring.emptyPollsReported(polls.get(EmptyPolls.COUNT));
      add(polls);
      append(BatchHeader.NO_RING, 0);
    }
  }

  private void reportEnds(List<Long> threads) throws IOException {
    for (int i = 0; i < threads.size(); i++) {
      Event end = events.apply(ThreadEnded.TYPE).reset(System.nanoTime(), 0);
      end.threadId(threads.get(i));
      add(end);
      if (batch.isFull() || i == threads.size() - 1) {
        append(BatchHeader.NO_RING, 0);
      }
    }
  }

  private void noticeDeletion() throws IOException {
    boolean wasDeleted = folder.takeDeletion();
    if (wasDeleted || retention.isPartFull()) {
      beginFile(wasDeleted);
    }
  }

  private void beginFile(boolean wasDeleted) throws IOException {
    while (!headway.isClosing() && !retention.awaitRoom()) {
      Thread.interrupted();
    }
    Consumer<List<BatchFile>> handOver = retention.endPart(wasDeleted);
    journal.endFile(wasDeleted);
    // A reader must know where each ring stands when the earlier files are gone.
    append(BatchHeader.NO_RING, 0);
    for (RingFile file : rings.all()) {
      append(file.ring.id(), file.ring.drained());
    }
    handOver.accept(journal.takeFinished());
  }

  private void add(Event event) {
    Event before = retention.accept(event);
    if (before != null) {
      batch.add(before);
    }
    batch.add(event);
    listener.accept(event);
  }

  private void append(int ringId, long ringEnd) throws IOException {
    ByteBuffer finished = batch.finish(sequence++, ringId, ringEnd);
    while (!tryToAppend(finished)) {
      Thread.interrupted();
    }
    retention.endBatch(finished.limit());
    headway.wroteBatch();
  }

  private boolean tryToAppend(ByteBuffer finished) throws IOException {
    try {
      journal.append(finished);
      return true;
    } catch (IOException fault) {
      headway.awaitRetry(fault);
      return false;
    }
  }
}
