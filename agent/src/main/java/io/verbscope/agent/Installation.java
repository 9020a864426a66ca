package io.verbscope.agent;

import io.verbscope.agent.disni.DisniProbe;
import io.verbscope.agent.ffm.FfmProbe;
import io.verbscope.agent.jucx.JucxProbe;
import io.verbscope.agent.probe.Callers;
import io.verbscope.agent.probe.FfmParts;
import io.verbscope.agent.probe.Fuse;
import io.verbscope.agent.probe.NativeSource;
import io.verbscope.agent.probe.PacketSource;
import io.verbscope.agent.probe.Probes;
import io.verbscope.agent.probe.Session;
import io.verbscope.agent.shim.ShimProbe;
import io.verbscope.agent.sites.SiteLinker;
import io.verbscope.events.catalog.RecorderEvents.Probe;
import io.verbscope.journal.upkeep.Upkeep;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.List;
import java.verbscope.Bridge;
import java.verbscope.CallSites;
import org.jspecify.annotations.Nullable;

/** All that is put into a JVM for one recording, and taken out again when that stops. */
final class Installation {
  private final Session session;
  private final Upkeep upkeep;
  private final Instrumentation instrumentation;
  private final FfmParts ffm;
  private final Probes probes;
  private final SiteLinker sites;
  private final Fuse nativeFuse;
  private @Nullable NativeSource natives;

  Installation(Session session, Upkeep upkeep, Instrumentation instrumentation, FfmParts ffm) {
    this.session = session;
    this.upkeep = upkeep;
    this.instrumentation = instrumentation;
    this.ffm = ffm;
    // Not static, so that the threads can let go of a recording that has stopped.
    @SuppressWarnings("ThreadLocalUsage")
    Callers callers = new Callers(session);
    JucxProbe jucx = new JucxProbe(callers);
    DisniProbe disni = new DisniProbe(callers, ffm);
    nativeFuse = new Fuse(Probe.NATIVE, callers);
    FfmProbe downcalls = new FfmProbe(callers, ffm);
    sites = new SiteLinker(List.of(jucx, disni));
    probes =
        new Probes(
            instrumentation, new ShimProbe(instrumentation, callers, ffm), jucx, disni, downcalls);
  }

  Path folder() {
    return session.folder();
  }

  void start(AgentOptions options) {

    if (session.isLate()) {
      session.noteAttach();
    }
    if (options.nativeCalls()) {
      startNativeProbe();
    }
    CallSites.install(sites);

    probes.start();
    if (options.captureInterface() != null) {
      startCapture(options.captureInterface(), options.payload());
    }
  }

  /** Ends the recording of a JVM that runs on. */
  void stop() {
    if (natives != null) {
      natives.stop();
    }
    session.settle();
    probes.stop();
    CallSites.install(null);
    upkeep.stop();
    session.stop();
    Bridge.install(null);
  }

  /** Ends the recording of a JVM that exits. */
  void close() {
    session.settle();
    session.close();
  }

  private void startNativeProbe() {
    try {
      natives =
          ffm.create(
              "io.verbscope.agent.natives.NativeProbe",
              NativeSource.class,
              nativeFuse,
              instrumentation);
      natives.start();
      session.noteNativeProbe();
    } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError fault) {
      nativeFuse.refuse(fault);
    }
  }

  private void startCapture(String interfaceName, boolean payload) {
    try {
      PacketSource source =
          ffm.create(
              "io.verbscope.agent.packets.PacketRecorder",
              PacketSource.class,
              session,
              interfaceName,
              payload);
      source.start();
      session.add(source);
    } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError fault) {
      session.probeOff(Probe.CAPTURE, "not capturing on " + interfaceName, fault);
    }
  }
}
