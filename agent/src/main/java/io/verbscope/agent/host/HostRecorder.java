package io.verbscope.agent.host;

import io.verbscope.agent.probe.FfmParts;
import io.verbscope.agent.probe.HostSource;
import io.verbscope.agent.probe.Session;
import io.verbscope.host.Procfs;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Records the host on two threads. A read of sysfs can block, and that must not stop the heartbeats
 * and so pass for the death of the process.
 */
public final class HostRecorder implements HostSource {
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final int FIRST_JDK_WITH_PORT_EVENTS = 25;
  private static final Path ROOT = Path.of("/");

  private final SessionLog log;
  private final Sampler pulse;
  private final Sampler machine;
  private final AddressWatch addresses = new AddressWatch(ROOT);

  private HostRecorder(SessionLog log) {
    this.log = log;
    pulse = new Sampler("verbscope-heartbeat", log, PATIENCE_NANOS);
    machine = new Sampler("verbscope-host", log, PATIENCE_NANOS);
  }

  /** Reads nothing of sysfs on the calling thread, and never throws. */
  public static void start(Session session, Instrumentation instrumentation, FfmParts ffm) {
    SessionLog log = new SessionLog(session);
    try {
      HostRecorder host = new HostRecorder(log);
      host.machine.start(() -> host.watchMachine(ffm));
      host.watchJvm(instrumentation);
      host.pulse.start();
      session.add(host);
    } catch (RuntimeException | LinkageError | OutOfMemoryError fault) {
      log.partOff("state", fault);
      log.close();
    }
  }

  @Override
  public void catchUp() {
    machine.awaitFirstRound();
    pulse.sampleNow();
  }

  @Override
  public void close() {
    addresses.applicationEnded();
    String stuck = machine.close();
    pulse.close();
    if (stuck != null) {
      log.record(List.of(HostLog.gap(stuck, true, "the last sample did not end in time")));
    }
    log.close();
  }

  private void watchJvm(Instrumentation instrumentation) {
    pulse.add("heartbeats", ClockWatch.PACE, new ClockWatch());
    try {
      pulse.add("pauses", ClockWatch.PACE, new PauseWatch(new JdkInternals(instrumentation)));
    } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError fault) {
      log.partOff("pauses", fault);
    }
  }

  // What is quick and cannot block comes first.
  private void watchMachine(FfmParts ffm) {
    Procfs procfs = new Procfs(ROOT);
    DeviceWatch devices = new DeviceWatch(ROOT);
    machine.add("settings", Pace.every(5, Pace.Kind.PROCESS), new SettingsWatch(procfs));
    machine.add("libraries", Pace.every(5, Pace.Kind.PROCESS), new LibraryWatch(procfs, machine));
    machine.add("addresses", Pace.every(10, Pace.Kind.HOST), addresses);
    if (Runtime.version().feature() >= FIRST_JDK_WITH_PORT_EVENTS) {
      Watch listeners = new PortEventWatch(ROOT, ffm, log, machine::hurry);
      machine.add(DeviceListener.PART, Pace.every(1, Pace.Kind.COSTLY), listeners);
    }
    machine.add("port states", Pace.every(1, Pace.Kind.HOST), new PortStateWatch(ROOT, machine));
    machine.add("devices", Pace.every(10, Pace.Kind.HOST), devices);
    machine.add("interfaces", Pace.every(10, Pace.Kind.HOST), new InterfaceWatch(ROOT, devices));
    machine.add("counters", Pace.every(5, Pace.Kind.HOST), new CounterWatch(ROOT));
    machine.add("P_Keys", Pace.every(60, Pace.Kind.COSTLY), new PkeyWatch(ROOT));
  }
}
