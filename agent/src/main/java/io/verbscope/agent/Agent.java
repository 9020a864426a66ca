package io.verbscope.agent;

import io.verbscope.agent.host.AgentThreads;
import io.verbscope.agent.host.HostRecorder;
import io.verbscope.agent.isolation.Isolation;
import io.verbscope.agent.probe.FfmParts;
import io.verbscope.agent.probe.Session;
import io.verbscope.agent.probe.Warnings;
import io.verbscope.journal.format.Manifest;
import io.verbscope.journal.retention.EarlierRecordings;
import io.verbscope.journal.write.RecordingFolders;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The agent's one state in a JVM: whether it records. It can stop, and start again. */
public final class Agent {
  private static final int BAD_USAGE = 2;

  private static @Nullable Isolation isolation;
  private static volatile @Nullable Installation installed;

  private Agent() {}

  /** For {@code -javaagent}. Only a mistake in the options stops the application. */
  @SuppressWarnings("SystemExitOutsideMain")
  public static synchronized void start(String text, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    Warnings warnings = new Warnings(System.err);
    if (installed != null) {
      warnings.warn("the agent is named twice; only the first one's options apply");
      return;
    }
    AgentOptions options;
    try {
      options = AgentOptions.parse(text);
    } catch (IllegalArgumentException mistake) {
      warnings.warn(String.valueOf(mistake.getMessage()));
      System.err.println(AgentOptions.CHOICES);
      System.exit(BAD_USAGE);
      return;
    }
    try {
      install(options, false, instrumentation, warnings);
    } catch (Refusal refusal) {
      warnings.warn("not recording: " + refusal.getMessage());
    }
  }

  /** For a running JVM, which nothing here stops. */
  public static synchronized void attach(String text, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    Warnings warnings = new Warnings(System.err);
    AttachRequest request = AttachRequest.parse(text);
    Isolation isolated = isolate(instrumentation);
    try {
      Path folder =
          request.isStop() ? stop() : startLate(request.options(), instrumentation, warnings);
      request.answer(isolated, AttachRequest.DONE, folder.toString(), warnings);
    } catch (IllegalArgumentException mistake) {
      request.answer(
          isolated,
          AttachRequest.BAD_USAGE,
          mistake.getMessage() + "\n" + AgentOptions.CHOICES,
          warnings);
    } catch (Refusal refusal) {
      request.answer(
          isolated, AttachRequest.REFUSED, String.valueOf(refusal.getMessage()), warnings);
    }
  }

  private static Path startLate(String text, Instrumentation instrumentation, Warnings warnings)
      throws Refusal, IOException, ReflectiveOperationException {
    AgentOptions options = AgentOptions.parse(text);
    Installation current = installed;
    if (current != null) {
      throw new Refusal("it is already recording, into " + current.folder());
    }
    return install(options, true, instrumentation, warnings);
  }

  private static Path stop() throws Refusal {
    Installation current = installed;
    if (current == null) {
      throw new Refusal("it is not recording");
    }
    current.stop();
    installed = null;
    return current.folder();
  }

  private static Path install(
      AgentOptions options, boolean late, Instrumentation instrumentation, Warnings warnings)
      throws Refusal, IOException, ReflectiveOperationException {
    Manifest manifest = ThisProcess.manifest();
    Path folder;
    try {
      folder = RecordingFolders.create(options.out(), manifest);
    } catch (IOException | UnsupportedOperationException unwritable) {
      throw new Refusal("cannot write to " + options.out() + ": " + Warnings.reasonOf(unwritable));
    }
    if (options.keepBytes() != Long.MAX_VALUE) {
      AgentThreads.start("verbscope-trim", () -> trim(folder, manifest, options, warnings));
    }
    Session session = new Session(folder, options.recorder(), Isolation.hasJfr(), late, warnings);
    Isolation isolated = isolate(instrumentation);
    FfmParts ffm = new FfmParts(isolated);
    if (options.jfr()) {
      session.connectJfr(true);
    }
    // Early, so that its threads work while this one does.
    HostRecorder.start(session, instrumentation, ffm);
    if (!options.jfr()) {
      session.connectJfr(false);
    }
    isolated.prepareOnce(Agent::exit);
    Installation installation = new Installation(session, instrumentation, ffm);
    installed = installation;
    installation.start(options);
    return folder;
  }

  private static void trim(
      Path folder, Manifest manifest, AgentOptions options, Warnings warnings) {
    try {
      String prefix = RecordingFolders.prefixOf(manifest);
      int deleted = EarlierRecordings.trim(folder, manifest, prefix, options.keepBytes());
      if (deleted > 0) {
        warnings.warn(
            "deleted "
                + deleted
                + " of this application's earlier recordings in "
                + options.out()
                + "; keep=all keeps them");
      }
    } catch (IOException fault) {
      warnings.warn("earlier recordings in " + options.out() + " cannot be deleted", fault);
    }
  }

  private static Isolation isolate(Instrumentation instrumentation) {
    if (isolation == null) {
      isolation = new Isolation(instrumentation);
    }
    return isolation;
  }

  private static void exit() {
    Installation current = installed;
    if (current != null) {
      current.close();
    }
  }

  /** Why the agent does not do as it was asked, in words for the user. */
  private static final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    Refusal(String reason) {
      super(reason);
    }
  }
}
