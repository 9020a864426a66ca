package io.verbscope.events;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;

/** Field values as people read them. */
public final class FieldText {
  private static final int SCATTER_ENTRY_BYTES = 16;

  private FieldText() {}

  /** Every field that is present, as {@code name=value}. A zero errno goes without saying. */
  public static String allOf(Event event) {
    return allOf(event, field -> true);
  }

  public static String allOf(Event event, Predicate<Field> wanted) {
    StringJoiner text = new StringJoiner(" ");
    for (Field field : event.type().fields()) {
      boolean success = field.equals(Field.ERRNO) && event.has(field) && event.get(field) == 0;
      if (event.has(field) && field.format().isShown() && !success && wanted.test(field)) {
        String value = of(event, field);
        // People know a status by its number, and its name has spaces.
        boolean inWords = field.format() == Format.CODE && value.contains(" ");
        text.add(field.name() + "=" + (inWords ? event.get(field) + " (" + value + ")" : value));
      }
    }
    return text.toString();
  }

  public static String of(Event event, Field field) {
    long value = event.get(field);
    return switch (field.format()) {
      case NUMBER, SIZE, HIDDEN -> Long.toUnsignedString(value);
      case POINTER, KEY -> hex(value);
      case BOOLEAN -> Boolean.toString(value != 0);
      case CODE -> field.names().of(value);
      case BITS -> value == 0 ? "none" : String.join("|", field.names().ofBits(value));
      case TEXT -> event.text(field);
      case ADDRESS -> address(event.bytes(field));
      case SCATTER_LIST -> scatterList(event.bytes(field));
      case BINARY, RECORD -> HexFormat.of().formatHex(event.bytes(field));
    };
  }

  public static String hex(long value) {
    return "0x" + Long.toHexString(value);
  }

  /** An IP address or GID in the form of RFC 5952, which is how the RDMA tools print them. */
  public static String address(byte[] address) {
    if (address.length == 4) {
      return dotted(address, 0);
    }
    if (address.length != 16) {
      return HexFormat.of().formatHex(address);
    }
    ByteBuffer groups = ByteBuffer.wrap(address);
    if (groups.getLong(0) == 0 && groups.getInt(8) == 0xffff) {
      return "::ffff:" + dotted(address, 12);
    }
    List<String> digits = new ArrayList<>();
    int zeros = 0;
    int longestZeros = 0;
    int longestEnd = 0;
    while (groups.hasRemaining()) {
      char group = groups.getChar();
      digits.add(Integer.toHexString(group));
      zeros = group == 0 ? zeros + 1 : 0;
      if (zeros > longestZeros) {
        longestZeros = zeros;
        longestEnd = digits.size();
      }
    }
    if (longestZeros < 2) {
      return String.join(":", digits);
    }
    String before = String.join(":", digits.subList(0, longestEnd - longestZeros));
    return before + "::" + String.join(":", digits.subList(longestEnd, digits.size()));
  }

  private static String dotted(byte[] address, int start) {
    StringJoiner text = new StringJoiner(".");
    for (int i = start; i < address.length; i++) {
      text.add(Integer.toString(Byte.toUnsignedInt(address[i])));
    }
    return text.toString();
  }

  private static String scatterList(byte[] entries) {
    ByteBuffer list = ByteBuffer.wrap(entries).order(ByteOrder.LITTLE_ENDIAN);
    StringJoiner text = new StringJoiner(",");
    while (list.remaining() >= SCATTER_ENTRY_BYTES) {
      long address = list.getLong();
      long length = Integer.toUnsignedLong(list.getInt());
      long lkey = Integer.toUnsignedLong(list.getInt());
      text.add(hex(address) + "+" + length + "@" + hex(lkey));
    }
    return text.toString();
  }
}
