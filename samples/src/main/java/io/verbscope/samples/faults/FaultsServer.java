package io.verbscope.samples.faults;

import java.util.List;

/** The server's end of the scenarios that are its arguments. */
public final class FaultsServer {
  private FaultsServer() {}

  public static void main(String[] args) throws Exception {
    Faults.play(false, List.of(args));
  }
}
