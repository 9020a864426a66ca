package io.verbscope.benchmarks.calls;

import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.StackTrace;

/** A timed JFR event of six numbers, with no stack, committed to a recording on disk. */
final class BareJfrEvent implements Poster {
  private static final long MAX_RECORDING_BYTES = 256L << 20;

  @Name("benchmarks.Post")
  @StackTrace(false)
  static final class Post extends Event {
    long queuePair;
    long id;
    long opcode;
    long address;
    long length;
    long key;
  }

  private final RawAddresses addresses = new RawAddresses();

  BareJfrEvent() {
    Recording recording = new Recording();
    recording.enable(Post.class);
    recording.setMaxSize(MAX_RECORDING_BYTES);
    recording.start();
  }

  @Override
  public void post(long id) {
    Post event = new Post();
    event.begin();
    event.end();
    event.queuePair = addresses.qp;
    event.id = id;
    event.opcode = 2;
    event.address = addresses.request;
    event.length = MESSAGE_BYTES;
    event.key = 1;
    event.commit();
  }
}
