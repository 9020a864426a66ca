package io.verbscope.samples.jucx;

import java.util.List;

/** The server's end of the JUCX scenarios that are its arguments. */
public final class JucxFaultsServer {
  private JucxFaultsServer() {}

  public static void main(String[] args) throws Exception {
    JucxFaults.play(false, List.of(args));
  }
}
