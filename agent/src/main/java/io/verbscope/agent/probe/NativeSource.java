package io.verbscope.agent.probe;

/** Records the calls of native libraries. */
public interface NativeSource {
  void start();

  /** Returns once no call is being recorded. */
  void stop();
}
