package io.verbscope.wire;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Which headers a frame has, and where. They are asked for some twenty times a packet. */
@SuppressWarnings("EnumOrdinal")
final class Parts {
  private static final Header[] HEADERS = Header.values();

  // A header's ordinal, then its start, for each in the frame's order.
  private int[] entries = new int[8];
  private int used;
  // A bit for each ordinal.
  private long present;

  void add(Header header, int start) {
    if (used == entries.length) {
      entries = Arrays.copyOf(entries, 2 * used);
    }
    entries[used++] = header.ordinal();
    entries[used++] = start;
    present |= 1L << header.ordinal();
  }

  Header last() {
    return HEADERS[entries[used - 2]];
  }

  boolean has(Header header) {
    return (present >>> header.ordinal() & 1) != 0;
  }

  /** Of the first such header, or -1. */
  int startOf(Header header) {
    for (int i = 0; i < used; i += 2) {
      if (entries[i] == header.ordinal()) {
        return entries[i + 1];
      }
    }
    return -1;
  }

  List<Packet.Part> asList() {
    List<Packet.Part> parts = new ArrayList<>();
    for (int i = 0; i < used; i += 2) {
      parts.add(new Packet.Part(HEADERS[entries[i]], entries[i + 1]));
    }
    return Collections.unmodifiableList(parts);
  }
}
