package io.verbscope.journal.write;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.verbscope.journal.format.Layout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * What makes the journal's files a Chronicle Queue, which that library's tailers can read. Its own
 * appender stores to mapped files, and so could not write to a disk that may fill or hang.
 *
 * <p>A file's index has its first excerpt alone, so a tailer that seeks reads from there.
 */
final class ChronicleFormat {
  static final String METADATA_FILE = "metadata.cq4t";
  static final byte[] END_OF_FILE = {0, 0, 0, (byte) 0xc0};

  private static final int META_DATA = 1 << 30;
  private static final int INDEX_ENTRIES = 2;
  private static final int EXCERPTS_FOR_AN_ENTRY = 1 << 30;

  // The codes of Chronicle's binary wire format.
  private static final int OBJECT = 0x82;
  private static final int LONG_ARRAY = 0x8d;
  private static final int PADDING = 0x8f;
  private static final int INT = 0xa6;
  private static final int LONG = 0xa7;
  private static final int TYPE = 0xb6;
  private static final int EVENT_NAME = 0xb9;
  private static final int SHORT_FIELD_NAME = 0xc0;
  private static final int SHORT_TEXT = 0xe0;

  private final ByteBuffer out = ByteBuffer.allocate(512).order(ByteOrder.LITTLE_ENDIAN);
  private final Deque<Integer> openLengths = new ArrayDeque<>();

  /** What a file begins with, and where in that {@link #lastExcerpt} belongs. */
  @SuppressWarnings("ArrayRecordComponent")
  record Start(byte[] bytes, int lastExcerptAt) {}

  private ChronicleFormat() {}

  /** Chronicle begins a file each hour, so the number of a file is taken for the hour. */
  static String nameOf(long fileNumber) {
    LocalDateTime hour = LocalDateTime.ofEpochSecond(fileNumber * 3600, 0, ZoneOffset.UTC);
    long day = hour.getYear() * 10_000L + hour.getMonthValue() * 100L + hour.getDayOfMonth();
    return day + (hour.getHour() < 10 ? "-0" : "-") + hour.getHour() + "F" + Layout.QUEUE_SUFFIX;
  }

  static byte[] metadata() {
    ChronicleFormat wire = new ChronicleFormat();
    wire.beginDocument("header").beginObject("STStore");
    wire.field("wireType").named(TYPE, "WireType").text("BINARY_LIGHT");
    wire.field("metadata").beginObject("SCQMeta").field("roll").beginObject("SCQSRoll");
    wire.field("length").number(3_600_000).field("format").text("yyyyMMdd-HH'F'");
    wire.field("epoch").number(0).endObject().field("sourceId").number(0).endObject().endObject();
    return wire.endDocument().toBytes();
  }

  static Start start() {
    ChronicleFormat wire = new ChronicleFormat();
    wire.beginDocument("header").beginObject("SCQStore");
    int lastExcerptAt = wire.field("writePosition").array(2, 2);
    wire.field("indexing").beginObject("SCQSIndexing").field("indexCount").number(INDEX_ENTRIES);
    wire.field("indexSpacing").number(EXCERPTS_FOR_AN_ENTRY);
    int pointerAt = wire.field("index2Index").pointer();
    wire.out.putLong(wire.field("lastIndex").pointer(), EXCERPTS_FOR_AN_ENTRY);
    wire.endObject().field("dataFormat").number(1).endObject().endDocument();
    // Each leads to the next, and the last to the first excerpt.
    for (String index : List.of("index2index", "index")) {
      wire.out.putLong(pointerAt, wire.out.position());
      pointerAt = wire.beginDocument(index).array(INDEX_ENTRIES, 1);
      wire.endDocument();
    }
    wire.out.putLong(pointerAt, wire.out.position());
    return new Start(wire.toBytes(), lastExcerptAt);
  }

  /** Where a tailer begins to look for the end: an excerpt's offset, and its number from 0. */
  static byte[] lastExcerpt(long offset, long number) {
    ByteBuffer words = ByteBuffer.allocate(2 * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    return words.putLong(offset).putLong(offset << Integer.SIZE | number).array();
  }

  private ChronicleFormat beginDocument(String name) {
    return beginLength().named(EVENT_NAME, name);
  }

  private ChronicleFormat endDocument() {
    padTo(Integer.BYTES, 0);
    return endLength(META_DATA);
  }

  private ChronicleFormat beginObject(String type) {
    return named(TYPE, type).code(OBJECT).beginLength();
  }

  private ChronicleFormat endObject() {
    return endLength(0);
  }

  private ChronicleFormat field(String name) {
    return code(SHORT_FIELD_NAME + name.length()).letters(name);
  }

  private ChronicleFormat text(String text) {
    return code(SHORT_TEXT + text.length()).letters(text);
  }

  private ChronicleFormat named(int code, String name) {
    return code(code).code(name.length()).letters(name);
  }

  private ChronicleFormat number(int value) {
    code(INT).out.putInt(value);
    return this;
  }

  /** Returns the offset of its value, which is 0. */
  private int pointer() {
    padTo(Long.BYTES, 1);
    return code(LONG).zeros(1);
  }

  /** Returns the offset of its elements, which are 0. */
  private int array(int capacity, int used) {
    padTo(Long.BYTES, 1);
    code(LONG_ARRAY).out.putLong(capacity).putLong(used);
    return zeros(capacity);
  }

  private int zeros(int longs) {
    int start = out.position();
    out.position(start + longs * Long.BYTES);
    return start;
  }

  private void padTo(int alignment, int bytesBefore) {
    while ((out.position() + bytesBefore) % alignment != 0) {
      code(PADDING);
    }
  }

  private ChronicleFormat beginLength() {
    openLengths.push(out.position());
    out.putInt(0);
    return this;
  }

  private ChronicleFormat endLength(int flags) {
    int start = openLengths.pop();
    out.putInt(start, flags | (out.position() - start - Integer.BYTES));
    return this;
  }

  private ChronicleFormat code(int code) {
    out.put((byte) code);
    return this;
  }

  private ChronicleFormat letters(String text) {
    out.put(text.getBytes(US_ASCII));
    return this;
  }

  private byte[] toBytes() {
    return Arrays.copyOf(out.array(), out.position());
  }
}
