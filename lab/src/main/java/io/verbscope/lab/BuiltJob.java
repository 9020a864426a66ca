package io.verbscope.lab;

import io.verbscope.events.Event;
import io.verbscope.events.EventType;
import io.verbscope.events.Field;
import io.verbscope.events.catalog.DeviceEvents.OpenDevice;
import io.verbscope.events.catalog.HostEvents.HostDevice;
import io.verbscope.events.catalog.MemoryEvents.AllocatePd;
import io.verbscope.events.catalog.MemoryEvents.DeregisterRegion;
import io.verbscope.events.catalog.MemoryEvents.RegisterRegion;
import io.verbscope.events.catalog.ProcessEvents.GcPause;
import io.verbscope.events.catalog.QueueEvents.CreateCq;
import io.verbscope.events.catalog.QueueEvents.CreateQp;
import io.verbscope.events.catalog.QueueEvents.ModifyQp;
import io.verbscope.events.catalog.RequestFields;
import io.verbscope.events.catalog.Vocabulary;
import io.verbscope.events.catalog.WorkEvents.Completion;
import io.verbscope.events.catalog.WorkEvents.PostReceive;
import io.verbscope.events.catalog.WorkEvents.PostSend;
import io.verbscope.journal.format.Manifest;
import io.verbscope.journal.write.OwnFolder;
import io.verbscope.journal.write.Recorder;
import io.verbscope.journal.write.RecorderSettings;
import io.verbscope.journal.write.ThreadLog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;

/**
 * Records a made-up job on two hosts, of any size. A client sends in bursts over its connections in
 * turn, and stops for a GC pause now and then. At last it reads with a key that the server has
 * freed. The server's clock is 3 s ahead.
 *
 * @param name is part of each host's, application's, device's and thread's name
 * @param messages each is four events: a send, a receive and their completions
 * @param failing how many of the connections end with the bad read
 */
public record BuiltJob(String name, int connections, int messages, int failing) {
  static final int BURST = 8;
  static final int PAUSES = 10;
  static final long PAUSE_NANOS = 4_000_000;
  static final long FIRST_QP = 100;

  private static final long EPOCH = 1_800_000_000_000_000_000L;
  private static final long SERVER_AHEAD = 3_000_000_000L;
  private static final long CONTEXT = 0x100;
  private static final long PD = 0x200;
  private static final long CQ = 0x300;
  private static final long ADDRESS = 0x10000;
  private static final long LENGTH = 4096;
  private static final long KEY = 0x7d4;
  private static final long SEND = 2;
  private static final long READ = 4;
  private static final long SENT = 0;
  private static final long RECEIVED = 128;

  /** Returns the folder, which then has both recordings. */
  public Path writeTo(Path folder) throws IOException {
    Thread thread = Thread.currentThread();
    String usual = thread.getName();
    thread.setName("worker" + name);
    // A recorder stamps its exit record with the true time, so the job lies just before that.
    long start = System.nanoTime() - messages * 12_000L - connections * 100_000L - 100_000_000;
    try (End client = new End(folder, "Client", 1, start, EPOCH - start);
        End server = new End(folder, "Server", 2, start, EPOCH - start + SERVER_AHEAD)) {
      for (int connection = 0; connection < connections; connection++) {
        client.connect(connection, server);
        server.connect(connection, client);
      }
      server.write(server.registration());
      exchange(client, server);
      fail(client, server);
    } finally {
      thread.setName(usual);
    }
    return folder;
  }

  private void exchange(End client, End server) {
    Random random = new Random(1);
    int bursts = messages / BURST;
    for (int burst = 0; burst < bursts; burst++) {
      int connection = burst % connections;
      LongStream.range(0, BURST)
          .forEach(
              id ->
                  server.write(server.post(PostReceive.TYPE, PostReceive.REQUEST, connection, id)));
      client.waitFor(server, 0);
      LongStream.range(0, BURST).forEach(id -> client.write(client.request(connection, id, SEND)));
      server.waitFor(client, 5_000 + random.nextInt(20_000));
      LongStream.range(0, BURST)
          .forEach(
              id ->
                  server.write(
                      server.completion(connection, id, 0).set(Completion.OPCODE, RECEIVED)));
      client.waitFor(server, 5_000 + random.nextInt(20_000));
      if (burst % (bursts / PAUSES) == bursts / PAUSES / 2) {
        client.pause();
      }
      LongStream.range(0, BURST)
          .forEach(
              id ->
                  client.write(client.completion(connection, id, 0).set(Completion.OPCODE, SENT)));
      server.waitFor(client, 0);
    }
  }

  private void fail(End client, End server) {
    if (failing > 0) {
      Event freeing =
          server
              .event(DeregisterRegion.TYPE)
              .set(DeregisterRegion.MR, 1)
              .set(DeregisterRegion.RKEY, KEY);
      freeing.stack("example.Cache.evict" + name.replace("\n", "") + "(Cache.java:7)");
      server.write(freeing);
    }
    client.waitFor(server, 1_000);
    for (int connection = 0; connection < failing; connection++) {
      client.write(
          client
              .request(connection, 1, READ)
              .set(PostSend.REMOTE_ADDRESS, ADDRESS)
              .set(PostSend.RKEY, KEY));
      client.write(client.request(connection, 2, SEND));
      client.now += 20_000;
      client.write(client.completion(connection, 1, 10));
      client.write(client.completion(connection, 2, 5));
    }
  }

  /** One process. */
  private final class End implements AutoCloseable {
    private final Recorder recorder;
    private final ThreadLog log;
    private final byte[] gid = new byte[16];
    private long now;

    End(Path out, String role, int host, long start, long epochOffset) throws IOException {
      Manifest manifest =
          new Manifest(
              "host" + host + name, host, role + name, "25", "0", "clock" + host, epochOffset);
      recorder =
          new Recorder(
              new OwnFolder(out, manifest, Map.of()),
              new RecorderSettings(1 << 20, true),
              Recorder.Listener.NONE,
              Throwable::printStackTrace);
      recorder.start();
      log = recorder.newThreadLog();
      now = start;
      // Jobs of different names can be read together.
      ByteBuffer.wrap(gid).putInt(name.hashCode()).put(15, (byte) host);
      recorder.record(event(HostDevice.TYPE).set(HostDevice.DEVICE, "dev" + name));
      write(
          event(OpenDevice.TYPE)
              .set(OpenDevice.DEVICE, "dev" + name)
              .set(OpenDevice.CONTEXT, CONTEXT));
      write(event(AllocatePd.TYPE).set(AllocatePd.CONTEXT, CONTEXT).set(AllocatePd.PD, PD));
      write(event(CreateCq.TYPE).set(CreateCq.CQ, CQ).set(CreateCq.ENTRIES, 1024));
    }

    @Override
    public void close() {
      recorder.close();
    }

    void connect(int connection, End peer) {
      long number = FIRST_QP + connection;
      Event create = event(CreateQp.TYPE).set(CreateQp.PD, PD).set(CreateQp.QP_TYPE, 2);
      create.set(CreateQp.SEND_CQ, CQ).set(CreateQp.RECV_CQ, CQ).set(CreateQp.SIGNAL_ALL, true);
      create.set(CreateQp.MAX_SEND_WR, BURST).set(CreateQp.MAX_RECV_WR, BURST);
      write(create.set(CreateQp.QP, number << 12).set(CreateQp.QP_NUM, number));
      Event modify =
          event(ModifyQp.TYPE).set(ModifyQp.QP, number << 12).set(ModifyQp.QP_NUM, number);
      modify.set(ModifyQp.STATE, Vocabulary.QP_STATE.valueOf("RTS")).set(ModifyQp.ACCESS, 7);
      modify
          .set(ModifyQp.SOURCE_GID, gid)
          .set(ModifyQp.DEST_GID, peer.gid)
          .set(ModifyQp.DEST_QP, number);
      write(modify.set(ModifyQp.PATH_MTU, LENGTH).set(ModifyQp.SQ_PSN, 1).set(ModifyQp.RQ_PSN, 1));
    }

    Event registration() {
      Event event = event(RegisterRegion.TYPE).set(RegisterRegion.PD, PD).set(RegisterRegion.MR, 1);
      event.set(RegisterRegion.ADDRESS, ADDRESS).set(RegisterRegion.LENGTH, LENGTH);
      return event
          .set(RegisterRegion.ACCESS, 7)
          .set(RegisterRegion.LKEY, KEY)
          .set(RegisterRegion.RKEY, KEY);
    }

    Event request(int connection, long id, long opcode) {
      return post(PostSend.TYPE, PostSend.REQUEST, connection, id)
          .set(PostSend.OPCODE, opcode)
          .set(PostSend.FLAGS, 2);
    }

    Event post(EventType type, RequestFields fields, int connection, long id) {
      long number = FIRST_QP + connection;
      Event event =
          event(type)
              .set(fields.qp(), number << 12)
              .set(fields.qpNum(), number)
              .set(fields.wrId(), id);
      return event
          .set(fields.chainIndex(), 0)
          .set(fields.accepted(), true)
          .set(fields.length(), LENGTH);
    }

    Event completion(int connection, long id, long status) {
      Event event =
          event(Completion.TYPE)
              .set(Completion.CQ, CQ)
              .set(Completion.QP_NUM, FIRST_QP + connection);
      event.flags(status == 0 ? 0 : Event.FAILED);
      return event.set(Completion.WR_ID, id).set(Completion.STATUS, status);
    }

    void pause() {
      Event pause = event(GcPause.TYPE);
      pause.duration(PAUSE_NANOS);
      recorder.record(pause);
      now += PAUSE_NANOS;
    }

    void waitFor(End other, long nanos) {
      now = Math.max(now, other.now) + nanos;
    }

    Event event(EventType type) {
      now += 1_000;
      Event event = new Event(type).reset(now, 100);
      return type.isCall() ? event.set(Field.ERRNO, 0) : event;
    }

    void write(Event call) {
      log.recordCall(call);
    }
  }
}
