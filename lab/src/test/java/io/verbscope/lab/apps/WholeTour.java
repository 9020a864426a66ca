package io.verbscope.lab.apps;

/** All but the basics of the shim, each part on a thread named after it. */
public final class WholeTour {
  private WholeTour() {}

  public static void main(String[] args) throws InterruptedException {
    part("plain", () -> new OperationsTour(false).run());
    part("extended", () -> new OperationsTour(true).run());
    part("segments", SegmentsTour::run);
    part("datagrams", DatagramTour::run);
    part("events", EventsTour::run);
    part("arenas", ArenaTour::run);
    part("tables", TablesTour::run);
    part("cm", CmTour::run);
    part("thin", ThinTour::run);
  }

  static void part(String name, Show.Action tour) throws InterruptedException {
    Thread.ofPlatform().name(name).start(() -> Show.attempt(name, tour)).join();
  }
}
