package io.verbscope.lab.apps;

import java.io.IOException;

/** Writes to its peer a hundred times, and is then killed. */
public final class KilledWriter {
  private KilledWriter() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Link link = new Link();
    for (int id = 0; id < 100; id++) {
      link.near.queuePair.post(link.write(id));
      link.near.await();
    }
    new ProcessBuilder("sh", "-c", "kill -9 " + ProcessHandle.current().pid()).start().waitFor();
  }
}
