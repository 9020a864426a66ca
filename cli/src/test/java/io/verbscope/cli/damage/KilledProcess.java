package io.verbscope.cli.damage;

import io.verbscope.events.Event;
import io.verbscope.events.Field;
import io.verbscope.events.catalog.ProcessEvents.Heartbeat;
import io.verbscope.events.catalog.RecorderEvents.ThreadName;
import io.verbscope.events.catalog.WorkEvents.PostSend;
import io.verbscope.journal.format.BatchEncoder;
import io.verbscope.journal.format.Layout;
import io.verbscope.journal.format.Manifest;
import io.verbscope.journal.format.Ring;
import io.verbscope.journal.format.RingWriter;
import io.verbscope.journal.write.HostFile;
import io.verbscope.journal.write.RecordingFolders;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The recording of a process that died inside a post, with a ring that has wrapped. */
final class KilledProcess {
  static final long PID = 4711;
  static final int POSTS = 1400;
  static final String JOURNAL = "journal/0.cq4";
  static final String RING = "rings/2.ring";

  private static final int RING_ID = 2;
  private static final long THREAD = 1;
  private static final int DRAINED_POSTS = 900;
  private static final int BATCH_POSTS = 100;

  private KilledProcess() {}

  static Path record(Path out) throws IOException {
    Path folder =
        RecordingFolders.create(out, new Manifest("host", PID, "Killed", "25", "0", "clock", 0));
    ByteBuffer memory = Ring.allocate(Ring.HEADER_BYTES + Ring.MIN_BYTES);
    Ring ring = Ring.format(memory, RING_ID);
    RingWriter writer = new RingWriter(ring);
    BatchEncoder batch = new BatchEncoder();
    ByteArrayOutputStream journal = new ByteArrayOutputStream();
    HostFile host = new HostFile(folder);
    Event name = new Event(ThreadName.TYPE).set(ThreadName.NAME, "main");
    name.threadId(THREAD);
    host.append(List.of(name));
    for (int id = 1; id <= POSTS; id++) {
      writer.offer(post(id), 0);
      batch.add(post(id));
      if (id % BATCH_POSTS == 0 && id <= DRAINED_POSTS) {
        journal.write(framed(batch.finish(id / BATCH_POSTS - 1, RING_ID, ring.written())));
        ring.release(ring.written());
        host.append(
            List.of(
                new Event(Heartbeat.TYPE).reset(id, 0).set(Heartbeat.INTERVAL_NS, 1_000_000_000)));
      }
    }
    ring.owner(THREAD);
    ring.mark(POSTS + 1);
    ring.inFlight(PostSend.TYPE.id());
    host.close();
    byte[] ringFile = new byte[memory.capacity()];
    memory.get(0, ringFile);
    Files.write(folder.resolve(RING), ringFile);
    Files.createDirectories(folder.resolve(Layout.JOURNAL));
    Files.write(folder.resolve(JOURNAL), journal.toByteArray());
    return folder;
  }

  static Event post(long id) {
    Event post = new Event(PostSend.TYPE).reset(id, 1).set(Field.ERRNO, 0).set(PostSend.OPCODE, 2);
    post.set(PostSend.REQUEST.qp(), 0x900).set(PostSend.REQUEST.qpNum(), 17);
    post.set(PostSend.REQUEST.chainIndex(), 0).set(PostSend.REQUEST.accepted(), true);
    return post.set(PostSend.REQUEST.wrId(), id).set(PostSend.FLAGS, 2);
  }

  private static byte[] framed(ByteBuffer batch) {
    int length = batch.remaining();
    ByteBuffer framed = ByteBuffer.allocate(Integer.BYTES + ((length + 3) & -4));
    return framed.order(ByteOrder.LITTLE_ENDIAN).putInt(length).put(batch).array();
  }
}
