package io.verbscope.samples.jucx;

import java.util.List;

/** The client's end of the JUCX scenarios that are its arguments. */
public final class JucxFaultsClient {
  private JucxFaultsClient() {}

  public static void main(String[] args) throws Exception {
    JucxFaults.play(true, List.of(args));
  }
}
