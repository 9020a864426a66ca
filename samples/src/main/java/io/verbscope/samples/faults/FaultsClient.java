package io.verbscope.samples.faults;

import java.util.List;

/** The client's end of the scenarios that are its arguments. */
public final class FaultsClient {
  private FaultsClient() {}

  public static void main(String[] args) throws Exception {
    Faults.play(true, List.of(args));
  }
}
