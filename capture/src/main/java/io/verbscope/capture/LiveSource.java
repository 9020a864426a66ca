package io.verbscope.capture;

import io.verbscope.wire.Frame;
import io.verbscope.wire.LinkType;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Where frames come from as they happen. For one thread at a time. */
public interface LiveSource extends AutoCloseable {
  /** What was lost: a number of packets, and a number of times when nobody could count them. */
  record Drops(long packets, long overruns) {
    public static final Drops NONE = new Drops(0, 0);

    public Drops plus(Drops more) {
      return new Drops(packets + more.packets, overruns + more.overruns);
    }
  }

  /** Such as "the interface eth0, through libpcap". */
  String description();

  /** Its interface or device. */
  String place();

  /** Null if only its frames will tell. */
  @Nullable LinkType link();

  /** The next frame, or null if none is waiting. */
  @Nullable Frame next() throws IOException;

  /** Returns when a frame may be waiting, or after this long. */
  void await(int millis);

  /** How long a frame that has arrived may be held back from {@link #next}. */
  default long holdNanos() {
    return 0;
  }

  /** Since this was last asked. */
  Drops newDrops() throws IOException;

  /** Whether no more frames will come. */
  default boolean hasEnded() {
    return false;
  }

  @Override
  void close();
}
