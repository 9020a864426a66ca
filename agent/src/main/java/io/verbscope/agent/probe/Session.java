package io.verbscope.agent.probe;

import io.verbscope.events.Event;
import io.verbscope.events.catalog.RecorderEvents.Probe;
import io.verbscope.events.jfr.JfrSink;
import io.verbscope.journal.format.Layout;
import io.verbscope.journal.write.Recorder;
import io.verbscope.journal.write.RecorderSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The recording that this process is making: where probes send what they see. */
public final class Session {
  private final Path folder;
  private final Warnings warnings;
  private final Recorder recorder;
  private final @Nullable JfrSink jfr;
  private final AtomicBoolean storageFailed = new AtomicBoolean();
  private final List<PacketSource> packetSources = new CopyOnWriteArrayList<>();

  public Session(Path folder, RecorderSettings settings, boolean hasJfr, Warnings warnings) {
    this.folder = folder;
    this.warnings = warnings;
    jfr = hasJfr ? new JfrSink(fault -> warnings.warn("no more events go to JFR", fault)) : null;
    Recorder.Listener listener = jfr == null ? (event, threads) -> {} : jfr::drained;
    recorder = new Recorder(folder, settings, listener, this::storageFailed);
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
        JfrSink.recordEverything(folder.resolve(Layout.JFR));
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

  public void probeOn(String name, String detail) {
    noteProbe(name, true, detail);
  }

  public void probeOff(String name, String consequence, Throwable fault) {
    warnings.warn(consequence, fault);
    noteProbe(name, false, consequence + ": " + Warnings.reasonOf(fault));
  }

  public void close() {
    packetSources.forEach(PacketSource::catchUp);
    recorder.close();
  }

  /** A {@code jdk.jfr.Event}, typed so that this also runs on a JDK without that module. */
  @Nullable Object jfrEventOf(Event event) {
    return jfr == null ? null : jfr.prepare(event);
  }

  private void catchUp() {
    packetSources.forEach(PacketSource::catchUp);
    recorder.flush();
  }

  private void noteProbe(String name, boolean active, String detail) {
    Event note = new Event(Probe.TYPE).reset(System.nanoTime(), 0);
    recorder.record(note.set(Probe.NAME, name).set(Probe.ACTIVE, active).set(Probe.DETAIL, detail));
    // This JVM has to do with RDMA, so the journal is worth opening.
    recorder.startDraining();
  }

  private void storageFailed(Throwable fault) {
    if (!storageFailed.getAndSet(true)) {
      warnings.warn(
          "the recording in "
              + folder
              + " cannot grow, so what does not fit in its rings is only counted",
          fault);
    }
  }
}
