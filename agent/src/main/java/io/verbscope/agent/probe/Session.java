package io.verbscope.agent.probe;

import io.verbscope.events.Event;
import io.verbscope.events.catalog.RecorderEvents.Attached;
import io.verbscope.events.catalog.RecorderEvents.Probe;
import io.verbscope.events.catalog.RecorderEvents.ProcessExit;
import io.verbscope.events.jfr.JfrSink;
import io.verbscope.journal.format.Layout;
import io.verbscope.journal.write.HostFile;
import io.verbscope.journal.write.Recorder;
import io.verbscope.journal.write.RecorderSettings;
import io.verbscope.journal.write.Setback;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The recording that this process is making: where probes send what they see. */
public final class Session {
  private final Path folder;
  private final Warnings warnings;
  private final Recorder recorder;
  private final HostFile hostFile;
  private final boolean late;
  private final List<Runnable> unsettled = new CopyOnWriteArrayList<>();
  private final @Nullable JfrSink jfr;
  private final Set<String> warned = ConcurrentHashMap.newKeySet();
  private final List<PacketSource> packetSources = new CopyOnWriteArrayList<>();
  private volatile @Nullable HostSource host;
  private volatile @Nullable LongConsumer contextListener;
  private volatile boolean seesNativeCalls;
  private boolean ended;

  public Session(
      Path folder, RecorderSettings settings, boolean hasJfr, boolean late, Warnings warnings) {
    this.late = late;
    this.folder = folder;
    this.warnings = warnings;
    jfr = hasJfr ? new JfrSink(fault -> warnings.warn("no more events go to JFR", fault)) : null;
    Recorder.Listener listener = jfr == null ? (event, threads) -> {} : jfr::drained;
    recorder = new Recorder(folder, settings, listener, this::storageFailed);
    hostFile = recorder.hostFile();
  }

  /**
   * Sends events to whatever JFR recordings there will be, and if asked starts one of everything.
   */
  public void connectJfr(boolean recordEverything) {
    try {
      if (jfr != null) {
        jfr.listen(String.valueOf(folder.getFileName()), this::catchUp);
      }
      if (recordEverything) {
        if (jfr == null) {
          throw new UnsupportedOperationException("this runtime lacks the module jdk.jfr");
        }
        jfr.start(folder.resolve(Layout.JFR));
      }
    } catch (IOException | RuntimeException | LinkageError fault) {
      if (recordEverything) {
        warnings.warn("not writing " + Layout.JFR, fault);
      }
    }
  }

  public Recorder recorder() {
    return recorder;
  }

  public void add(PacketSource source) {
    packetSources.add(source);
  }

  public void add(HostSource source) {
    host = source;
  }

  public Path folder() {
    return folder;
  }

  /** Whether the agent joined a JVM that was already running. */
  public boolean isLate() {
    return late;
  }

  /** Set before any binding's probe starts. */
  public void noteNativeProbe() {
    seesNativeCalls = true;
  }

  public boolean seesNativeCalls() {
    return seesNativeCalls;
  }

  public void noteAttach() {
    recorder.record(new Event(Attached.TYPE).reset(System.nanoTime(), 0));
  }

  /** For a probe that may know more than it has recorded when the recording ends. */
  public void onSettling(Runnable recordTheRest) {
    unsettled.add(recordTheRest);
  }

  public void settle() {
    unsettled.forEach(Runnable::run);
  }

  /** For the probe that must know of each device context, whichever probe sees it. */
  public void onContext(@Nullable LongConsumer listener) {
    contextListener = listener;
  }

  void meetContext(long context) {
    LongConsumer listener = contextListener;
    if (listener != null) {
      listener.accept(context);
    }
  }

  public Warnings warnings() {
    return warnings;
  }

  public void recordHost(List<Event> events) {
    try {
      hostFile.append(events);
    } catch (IOException fault) {
      storageFailed(fault);
    }
    if (jfr != null) {
      for (Event event : events) {
        jfr.drained(event, id -> null);
      }
    }
  }

  public void probeOn(String name, String detail) {
    noteProbe(name, true, detail);
  }

  /** Notes, without a warning, calls that a probe sees and does not record. */
  public void probeMisses(String name, String detail) {
    noteProbe(name, false, detail);
  }

  public void probeOff(String name, String consequence, Throwable fault) {
    warnings.warn(consequence, fault);
    noteProbe(name, false, consequence + ": " + Warnings.reasonOf(fault));
  }

  public synchronized void close() {
    if (!ended) {
      endSources();
      // Mapping a ring for one record would be most of the exit of a JVM that never used RDMA.
      if (recorder.closeIfUnused()) {
        recordHost(List.of(new Event(ProcessExit.TYPE).reset(System.nanoTime(), 0)));
      } else {
        recorder.close();
      }
    }
  }

  /** As {@link #close}, in a JVM that runs on, and which keeps no thread or open file of it. */
  public synchronized void stop() {
    if (ended) {
      return;
    }
    endSources();
    packetSources.forEach(PacketSource::stop);
    packetSources.clear();
    host = null;
    unsettled.clear();
    if (jfr != null) {
      jfr.close();
    }
    recorder.stop();
    try {
      hostFile.close();
    } catch (IOException fault) {
      storageFailed(fault);
    }
  }

  private void endSources() {
    ended = true;
    packetSources.forEach(PacketSource::catchUp);
    if (host != null) {
      host.close();
    }
  }

  /** A {@code jdk.jfr.Event}, typed so that this also runs on a JDK without that module. */
  @Nullable Object jfrEventOf(Event event) {
    return jfr == null ? null : jfr.prepare(event);
  }

  private void catchUp() {
    packetSources.forEach(PacketSource::catchUp);
    if (host != null) {
      host.catchUp();
    }
    recorder.flush();
  }

  private void noteProbe(String name, boolean active, String detail) {
    Event note = new Event(Probe.TYPE).reset(System.nanoTime(), 0);
    recorder.record(note.set(Probe.NAME, name).set(Probe.ACTIVE, active).set(Probe.DETAIL, detail));
    // This JVM has to do with RDMA, so the journal is worth opening.
    recorder.startDraining();
  }

  private void storageFailed(Throwable fault) {
    boolean goesOn = fault instanceof Setback;
    String consequence =
        goesOn
            ? String.valueOf(fault.getMessage())
            : "the recording in "
                + folder
                + " cannot grow, so what does not fit in its rings is only counted";
    Throwable reason = goesOn ? fault.getCause() : fault;
    if (warned.add(consequence)) {
      warnings.warn(reason == null ? consequence : consequence + ": " + Warnings.reasonOf(reason));
    }
  }
}
