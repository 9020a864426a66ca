package io.verbscope.journal.format;

import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import io.verbscope.events.catalog.Catalog;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Function;

/**
 * A record in a ring, made to be quick to write: whole words, and only the fields that are present.
 *
 * <pre>
 * word 0  check (32 bits) | length in words (20) | type id (10) | flags (2)
 *      1  time      2  duration      3  thread id      4  a bit for each field present
 *      5  each such field: its number, or its length and then its bytes, padded to a word
 * </pre>
 *
 * The check is seeded with the record's position, so what is left from an earlier lap fails it.
 */
public final class RingCodec {
  static final int PRESENT_WORD = 4;
  static final int FIXED_WORDS = 5;

  private static final int ROTATION = 7;
  private static final int TYPE_SHIFT = 2;
  private static final int LENGTH_SHIFT = 12;
  private static final VarHandle BYTES_AS_WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private RingCodec() {}

  public static int wordsOf(Event event) {
    int words = FIXED_WORDS + Long.bitCount(event.present());
    for (long rest = event.present() & event.type().bytesFields(); rest != 0; rest &= rest - 1) {
      words += wordsFor(event.numberAt(Long.numberOfTrailingZeros(rest)));
    }
    return words;
  }

  static void write(Event event, Ring ring, long start, int words) {
    long present = event.present();
    long check = put(ring, start + 1, event.time(), start);
    check = put(ring, start + 2, event.duration(), check);
    check = put(ring, start + 3, event.threadId(), check);
    check = put(ring, start + PRESENT_WORD, present, check);
    long position = start + FIXED_WORDS;
    if ((present & event.type().bytesFields()) == 0) {
      // The data path's loop. With no call in it, the JIT keeps the ring in registers.
      for (long rest = present; rest != 0; rest &= rest - 1) {
        check = put(ring, position++, event.numberAt(Long.numberOfTrailingZeros(rest)), check);
      }
    } else {
      check = putWithBytes(event, ring, position, check);
    }
    ring.word(start, header(check, shapeOf(words, event.type().id(), event.flags())));
  }

  private static long putWithBytes(Event event, Ring ring, long first, long checkSoFar) {
    long position = first;
    long check = checkSoFar;
    long bytesFields = event.type().bytesFields();
    for (long rest = event.present(); rest != 0; rest &= rest - 1) {
      int index = Long.numberOfTrailingZeros(rest);
      long number = event.numberAt(index);
      check = put(ring, position++, number, check);
      if ((bytesFields >>> index & 1) != 0) {
        byte[] buffer = event.bufferAt(index);
        // The buffer is reused, and its padding must not leak an earlier value.
        Arrays.fill(buffer, (int) number, wordsFor(number) * Long.BYTES, (byte) 0);
        for (int offset = 0; offset < number; offset += Long.BYTES) {
          check = put(ring, position++, (long) BYTES_AS_WORDS.get(buffer, offset), check);
        }
      }
    }
    return check;
  }

  /** Reads the record at {@code start}; the next one is {@link #wordsOf} further on. */
  public static Event read(Ring ring, long start, long limit, Function<EventType, Event> events)
      throws DamagedDataException {
    long header = ring.word(start);
    int shape = (int) header;
    long end = start + (shape >>> LENGTH_SHIFT);
    EventType type = Catalog.byId(shape >>> TYPE_SHIFT & (EventType.ID_LIMIT - 1));
    if (type == null || end < start + FIXED_WORDS || end > limit) {
      throw new DamagedDataException("no record at position " + start);
    }
    long check = start;
    for (long position = start + 1; position < end; position++) {
      check = mix(check, ring.word(position));
    }
    long present = ring.word(start + PRESENT_WORD);
    if (header != header(check, shape) || present >>> type.fields().size() != 0) {
      throw new DamagedDataException("the record at position " + start + " fails its check");
    }
    Event event = events.apply(type).reset(ring.word(start + 1), ring.word(start + 2));
    event.flags(shape & ((1 << TYPE_SHIFT) - 1));
    event.threadId(ring.word(start + 3));
    readFields(ring, start + FIXED_WORDS, end, present, event);
    // A process that still runs may have lapped the reader since the check.
    if (ring.word(start) != header) {
      throw new DamagedDataException("the record at position " + start + " was overwritten");
    }
    return event;
  }

  private static void readFields(Ring ring, long first, long end, long present, Event event)
      throws DamagedDataException {
    long position = first;
    for (long rest = present; rest != 0; rest &= rest - 1) {
      int index = Long.numberOfTrailingZeros(rest);
      long number = position < end ? ring.word(position) : 0;
      position++;
      if ((event.type().bytesFields() >>> index & 1) == 0) {
        event.setAt(index, number);
      } else if (number >= 0 && number <= Event.MAX_BYTES && position + wordsFor(number) <= end) {
        byte[] buffer = event.reserveAt(index, (int) number);
        for (int offset = 0; offset < number; offset += Long.BYTES) {
          BYTES_AS_WORDS.set(buffer, offset, ring.word(position++));
        }
      } else {
        throw new DamagedDataException("a field overruns its record");
      }
    }
    if (position != end) {
      throw new DamagedDataException("a record's fields do not fill it");
    }
  }

  private static long put(Ring ring, long position, long word, long check) {
    ring.word(position, word);
    return mix(check, word);
  }

  static long mix(long check, long word) {
    return Long.rotateLeft(check, ROTATION) ^ word;
  }

  /** Puts a word in the place of a zero that was mixed in before so many others. */
  static long mixEarlier(long check, long word, int wordsSince) {
    return check ^ Long.rotateLeft(word, ROTATION * wordsSince);
  }

  static int shapeOf(int words, int typeId, int flags) {
    return words << LENGTH_SHIFT | typeId << TYPE_SHIFT | flags;
  }

  static long header(long check, int shape) {
    long folded = Long.hashCode(check) ^ shape;
    return folded << Integer.SIZE | Integer.toUnsignedLong(shape);
  }

  private static int wordsFor(long bytes) {
    return (int) ((bytes + Long.BYTES - 1) / Long.BYTES);
  }
}
