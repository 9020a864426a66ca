package io.verbscope.analyzer.flows;

/** The two addresses of a packet, as text. IPv4 is plain, even where it came as a GID. */
public record Hosts(String source, String destination) {
  public Hosts reversed() {
    return new Hosts(destination, source);
  }
}
