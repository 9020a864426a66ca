package io.verbscope.wire;

/** What a base transport header's opcode says about the headers that follow it. */
final class Opcodes {
  private static final int RC = 0x00;
  private static final int UC = 0x20;
  private static final int UD = 0x60;
  private static final int CNP = 0x81;
  private static final int TRANSPORT_MASK = 0xe0;

  private static final int RETH = 16;
  private static final int AETH = 4;
  private static final int DETH = 8;
  private static final int IMMEDIATE_OR_KEY = 4;
  private static final int ATOMIC_ETH = 28;
  private static final int CNP_RESERVED = 16;

  private Opcodes() {}

  /**
   * Bytes between the base header and the payload. 0 for an unknown opcode, so no payload is kept.
   */
  static int extendedHeaderBytes(int opcode) {
    int transport = opcode & TRANSPORT_MASK;
    int operation = opcode & ~TRANSPORT_MASK;
    if (opcode == CNP) {
      return CNP_RESERVED;
    }
    if (transport == UD) {
      return operation == 4 || operation == 5 ? DETH + connectedHeaderBytes(operation) : 0;
    }
    return transport == RC || (transport == UC && operation <= 11)
        ? connectedHeaderBytes(operation)
        : 0;
  }

  static boolean hasAcknowledgeHeader(int opcode) {
    return opcode == 13 || (opcode >= 15 && opcode <= 18);
  }

  private static int connectedHeaderBytes(int operation) {
    return switch (operation) {
      case 3, 5, 9, 22, 23 -> IMMEDIATE_OR_KEY;
      case 6, 10, 12 -> RETH;
      case 11 -> RETH + IMMEDIATE_OR_KEY;
      // An atomic's acknowledgement goes on with the value that it read, which is the user's data.
      case 13, 15, 16, 17, 18 -> AETH;
      case 19, 20 -> ATOMIC_ETH;
      default -> 0;
    };
  }
}
