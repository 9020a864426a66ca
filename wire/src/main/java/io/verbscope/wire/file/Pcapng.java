package io.verbscope.wire.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.verbscope.wire.Frame;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads pcapng, with any number of sections and interfaces. */
final class Pcapng implements FrameSource {
  static final int SECTION = 0x0a0d0d0a;
  static final int INTERFACE = 1;
  static final int ENHANCED_PACKET = 6;
  static final int BYTE_ORDER_MARK = 0x1a2b3c4d;
  static final int COMMENT = 1;
  static final int NAME = 2;
  static final int RESOLUTION = 9;

  private static final int OLD_PACKET = 2;
  private static final int SIMPLE_PACKET = 3;
  private static final int TIME_OFFSET = 14;
  private static final int MICROSECONDS = 6;
  private static final int FRAMING_BYTES = 12;
  private static final int MOST_BLOCK_BYTES = 16 << 20;
  private static final int MOST_INTERFACES = 1 << 16;
  private static final int MOST_NAME_BYTES = 256;
  private static final int MAJOR_VERSION = 1;
  private static final BigInteger NANOS_PER_SECOND = BigInteger.TEN.pow(9);

  /** {@code nanosPerTick} is 0 if it is no whole number. */
  private record Interface(
      int linkType,
      int snapLength,
      String name,
      BigInteger ticksPerSecond,
      long nanosPerTick,
      long offsetSeconds) {
    long nanosOf(long ticks) {
      long nanos =
          nanosPerTick != 0
              ? ticks * nanosPerTick
              : BigInteger.valueOf(ticks)
                  .multiply(NANOS_PER_SECOND)
                  .divide(ticksPerSecond)
                  .longValue();
      return nanos + TimeUnit.SECONDS.toNanos(offsetSeconds);
    }
  }

  private final Source source;
  private final List<Interface> interfaces = new ArrayList<>();

  Pcapng(Source source) {
    this.source = source;
  }

  @Override
  public @Nullable Frame next() throws IOException {
    while (true) {
      long offset = source.offset();
      // Every block has at least a word after its type and length.
      ByteBuffer start = source.readUnlessAtEnd(FRAMING_BYTES);
      if (start == null) {
        return null;
      }
      int type = start.getInt(0);
      if (type == SECTION) {
        beginSection(start, offset);
      }
      try {
        ByteBuffer body = bodyOf(start, offset);
        if (type == SECTION) {
          Source.checkVersion("pcapng", body.getChar(4), body.getChar(6), MAJOR_VERSION);
        }
        Frame frame = read(type, body, offset);
        if (frame != null) {
          return frame;
        }
      } catch (BufferUnderflowException | IndexOutOfBoundsException overrun) {
        throw damaged(offset, "is shorter than its contents");
      }
    }
  }

  private void beginSection(ByteBuffer start, long offset) throws CaptureFormatException {
    source.order =
        start.order(ByteOrder.BIG_ENDIAN).getInt(8) == BYTE_ORDER_MARK
            ? ByteOrder.BIG_ENDIAN
            : ByteOrder.LITTLE_ENDIAN;
    if (start.order(source.order).getInt(8) != BYTE_ORDER_MARK) {
      throw damaged(offset, "has no byte order");
    }
    interfaces.clear();
  }

  private ByteBuffer bodyOf(ByteBuffer start, long offset) throws IOException {
    int length =
        Source.checked("the block", start.getInt(4), FRAMING_BYTES, MOST_BLOCK_BYTES, offset);
    ByteBuffer rest = ByteBuffer.allocate(length - 8).order(source.order).putInt(start.getInt(8));
    source.fill(rest);
    if (rest.getInt(length - FRAMING_BYTES) != length) {
      throw damaged(offset, "does not end with its length");
    }
    return rest.clear().limit(length - FRAMING_BYTES);
  }

  private @Nullable Frame read(int type, ByteBuffer body, long offset)
      throws CaptureFormatException {
    if (type == INTERFACE) {
      if (interfaces.size() == MOST_INTERFACES) {
        throw damaged(offset, "is one interface more than " + MOST_INTERFACES);
      }
      interfaces.add(interfaceIn(body));
    } else if (type == ENHANCED_PACKET || type == OLD_PACKET) {
      Interface place = interfaceOf(type == OLD_PACKET ? body.getChar(0) : body.getInt(0), offset);
      long ticks = ((long) body.getInt(4) << Integer.SIZE) | Integer.toUnsignedLong(body.getInt(8));
      return frameOf(
          place, place.nanosOf(ticks), body.getInt(12), body.getInt(16), body.position(20), offset);
    } else if (type == SIMPLE_PACKET) {
      Interface place = interfaceOf(0, offset);
      int onTheWire = body.getInt();
      return frameOf(
          place,
          0,
          place.snapLength() <= 0 ? onTheWire : Math.min(onTheWire, place.snapLength()),
          onTheWire,
          body,
          offset);
    }
    return null;
  }

  private Interface interfaceOf(int number, long offset) throws CaptureFormatException {
    if (number < 0 || number >= interfaces.size()) {
      throw damaged(offset, "names an interface that was not described");
    }
    return interfaces.get(number);
  }

  private static Frame frameOf(
      Interface place, long time, int captured, int onTheWire, ByteBuffer data, long offset)
      throws CaptureFormatException {
    byte[] bytes =
        new byte
            [Source.checked(
                "the packet",
                captured,
                0,
                Math.min(data.remaining(), Source.MOST_FRAME_BYTES),
                offset)];
    data.get(bytes);
    return Erf.frameOf(
        place.linkType(),
        time,
        bytes,
        Source.checked("the packet", onTheWire, 0, Integer.MAX_VALUE, offset),
        place.name());
  }

  private Interface interfaceIn(ByteBuffer body) {
    int linkType = body.getChar(0);
    int snapLength = body.getInt(4);
    String name = "interface " + interfaces.size();
    int resolution = MICROSECONDS;
    long offsetSeconds = 0;
    for (int option = 8; option + 4 <= body.limit() && body.getChar(option) != 0; ) {
      ByteBuffer value = body.slice(option + 4, body.getChar(option + 2)).order(body.order());
      switch (body.getChar(option)) {
        case NAME -> name = nameIn(value);
        case RESOLUTION -> resolution = value.get();
        case TIME_OFFSET -> offsetSeconds = value.getLong();
        default -> {}
      }
      option += 4 + ((value.capacity() + 3) & -4);
    }
    BigInteger base = resolution < 0 ? BigInteger.TWO : BigInteger.TEN;
    BigInteger ticksPerSecond = base.pow(resolution & 0x7f);
    boolean divides = NANOS_PER_SECOND.mod(ticksPerSecond).signum() == 0;
    long nanosPerTick = divides ? NANOS_PER_SECOND.divide(ticksPerSecond).longValue() : 0;
    return new Interface(linkType, snapLength, name, ticksPerSecond, nanosPerTick, offsetSeconds);
  }

  // Every interface is kept, so names must not add up to more than memory holds.
  private static String nameIn(ByteBuffer value) {
    value.limit(Math.min(value.limit(), MOST_NAME_BYTES));
    return UTF_8.decode(value).toString().replace("\0", "");
  }

  private static CaptureFormatException damaged(long offset, String how) {
    return new CaptureFormatException("damaged: the block at offset " + offset + " " + how);
  }
}
