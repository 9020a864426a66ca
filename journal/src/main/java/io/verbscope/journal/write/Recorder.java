package io.verbscope.journal.write;

import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import io.verbscope.events.catalog.RecorderEvents.ProcessExit;
import io.verbscope.events.catalog.RecorderEvents.RecordingStopped;
import io.verbscope.journal.format.Layout;
import io.verbscope.journal.retention.Retention;
import io.verbscope.journal.retention.Windows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Writes one process's recording. */
public final class Recorder implements AutoCloseable {
  private final RecorderSettings settings;
  private final Consumer<Throwable> onFault;
  private final RingPool rings;
  private final DrainThread drain;
  private final Map<Long, Thread> threads = new ConcurrentHashMap<>();
  private final StackIds stackIds = new StackIds(this::record);
  private final Sample sample;
  private final HostFile hostFile;
  private volatile boolean draining;
  private volatile boolean closed;

  /** Sees each record on the drain's thread. It must not keep the event. */
  public interface Listener {
    void drained(Event event, LongFunction<@Nullable Thread> threads);
  }

  /**
   * Opens a recorder on a folder from {@link RecordingFolders}.
   *
   * @param onFault told of each {@link Setback}, and when storage fails; recording then goes on as
   *     far as the rings allow
   */
  public Recorder(
      Path folder, RecorderSettings settings, Listener listener, Consumer<Throwable> onFault) {
    this.settings = settings;
    this.onFault = onFault;
    rings =
        new RingPool(
            folder.resolve(Layout.RINGS), settings, this::shouldWaitForRoom, onFault::accept);
    sample = Sample.of(settings.dataShare());
    Windows windows = new Windows();
    hostFile = new HostFile(folder, settings.budget().host(), windows);
    LongFunction<@Nullable Thread> threadById = threads::get;
    drain =
        new DrainThread(
            new OwnFolder(folder, onFault),
            () -> new Retention(folder, settings.budget(), rings.mostBytes(), windows, onFault),
            rings,
            threads,
            event -> listener.drained(event, threadById),
            onFault);
  }

  public HostFile hostFile() {
    return hostFile;
  }

  /** Starts the drain. Until then, as in a JVM that never uses RDMA, the control ring is enough. */
  public synchronized void startDraining() {
    if (!draining && !closed) {
      drain.start();
      draining = true;
    }
  }

  /** A log for the current thread, which should keep it. */
  public ThreadLog newThreadLog() {
    Thread thread = Thread.currentThread();
    if (!drain.isStopped()) {
      threads.put(thread.getId(), thread);
    }
    return new ThreadLog(this, rings, sample, thread);
  }

  /** Writes a rare event, from any thread. Returns false if it was dropped. */
  public boolean record(Event event) {
    return writeShared(rings.control(), event);
  }

  /** Waits, but not for ever, until the journal and the listener have all that was written. */
  public void flush() {
    if (draining) {
      drain.flush();
    }
  }

  /** Ends the recording with an exit record. What threads record afterwards is not kept. */
  @Override
  public void close() {
    end(ProcessExit.TYPE);
  }

  /** Ends a recording that has no ring yet, without an exit record. Returns false if it has one. */
  public synchronized boolean closeIfUnused() {
    if (!draining && rings.stopIfEmpty()) {
      closed = true;
      return true;
    }
    return false;
  }

  /** As {@link #close}, in a process that runs on. */
  public void stop() {
    end(RecordingStopped.TYPE);
  }

  private synchronized void end(EventType lastRecord) {
    if (closed) {
      return;
    }
    rings.stopGrowing();
    // One that is merely slow will still write the record.
    if (draining && (drain.close(lastRecord) || !drain.isStopped())) {
      closed = true;
      return;
    }
    synchronized (rings.control()) {
      record(new Event(lastRecord).reset(System.nanoTime(), 0));
      closed = true;
    }
    try {
      rings.control().shrink();
    } catch (IOException e) {
      onFault.accept(e);
    }
  }

  boolean writeShared(RingFile ring, Event event) {
    synchronized (ring) {
      return !closed && ring.writer.write(event);
    }
  }

  long idOf(String stack, long time) {
    return stackIds.idOf(stack, time);
  }

  // Asked even when nobody would wait, so that a stall is reported.
  private boolean shouldWaitForRoom() {
    return draining && drain.getsOn() && settings.blockWhenFull();
  }
}
