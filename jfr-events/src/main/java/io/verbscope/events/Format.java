package io.verbscope.events;

/** What a field's value means, which decides its unit in JFR and its form in text and JSON. */
public enum Format {
  /** An unsigned 64-bit number. */
  NUMBER(false),
  /** An amount of bytes. */
  SIZE(false),
  /** A memory address, or a native object's handle. */
  POINTER(false),
  /** A number that people read in hexadecimal, such as a key. */
  KEY(false),
  BOOLEAN(false),
  /** One of a list of named values. */
  CODE(false),
  /** A set of named bits. */
  BITS(false),
  /** A number for the recorder's own use, shown nowhere. */
  HIDDEN(false),
  /** UTF-8. */
  TEXT(true),
  /** An IPv4 address in 4 bytes, or a GID or IPv6 address in 16. */
  ADDRESS(true),
  /** Little-endian {@code ibv_sge} entries: address (8 bytes), length (4), lkey (4). */
  SCATTER_LIST(true),
  BINARY(true),
  /** Another record, for the recorder's own use. It is shown nowhere. */
  RECORD(true);

  private final boolean bytes;

  Format(boolean bytes) {
    this.bytes = bytes;
  }

  /** Whether the value is a run of bytes rather than one number. */
  public boolean isBytes() {
    return bytes;
  }

  public boolean isShown() {
    return this != HIDDEN && this != RECORD;
  }
}
