package io.verbscope.wire;

import java.util.List;

/** The first byte of an acknowledge header. */
public record Syndrome(int value) {
  /** An ACK that gives no credits. */
  public static final int ACK = 0x1f;

  public static final int RNR_NAK = 0x20;
  public static final int NAK_SEQUENCE = 0x60;
  public static final int NAK_INVALID_REQUEST = 0x61;
  public static final int NAK_REMOTE_ACCESS = 0x62;
  public static final int NAK_REMOTE_OPERATION = 0x63;

  private static final List<String> KINDS = List.of("ACK", "RNR_NAK", "RESERVED", "NAK");
  private static final List<String> NAKS =
      List.of(
          "PSN sequence error",
          "invalid request",
          "remote access error",
          "remote operation error",
          "invalid RD request");
  private static final int LONGEST_WAIT_MICROS = 655_360;

  public String kind() {
    return KINDS.get((value >> 5) & 3);
  }

  public boolean isAck() {
    return (value & NAK_SEQUENCE) == 0;
  }

  public boolean isRnrNak() {
    return (value & NAK_SEQUENCE) == RNR_NAK;
  }

  /** An ACK's credits, an RNR NAK's timer, or a NAK's reason. */
  public int code() {
    return value & 0x1f;
  }

  @Override
  public String toString() {
    return switch (kind()) {
      case "NAK" -> "NAK (" + (code() < NAKS.size() ? NAKS.get(code()) : "code " + code()) + ")";
      case "RNR_NAK" -> "RNR NAK (wait " + waitMicros() / 1000.0 + " ms)";
      default -> kind();
    };
  }

  // From code 2 on, the even ones double and the odd ones lie halfway between.
  public int waitMicros() {
    int code = code();
    if (code < 2) {
      return code == 0 ? LONGEST_WAIT_MICROS : 10;
    }
    return (code % 2 == 0 ? 20 : 30) << (code / 2 - 1);
  }
}
