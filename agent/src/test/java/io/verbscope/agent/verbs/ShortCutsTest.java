package io.verbscope.agent.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbscope.agent.probe.Caller;
import io.verbscope.agent.probe.Callers;
import io.verbscope.agent.probe.Fuse;
import io.verbscope.agent.probe.Session;
import io.verbscope.agent.probe.Verb;
import io.verbscope.agent.probe.Warnings;
import io.verbscope.events.Event;
import io.verbscope.events.EventType.Kind;
import io.verbscope.events.FieldText;
import io.verbscope.journal.format.Manifest;
import io.verbscope.journal.format.Ring;
import io.verbscope.journal.read.EventReader;
import io.verbscope.journal.read.Recording;
import io.verbscope.journal.write.OwnFolder;
import io.verbscope.journal.write.RecorderSettings;
import io.verbscope.verbs.QueuePairType;
import io.verbscope.verbs.raw.IbvQp;
import io.verbscope.verbs.raw.IbvRecvWr;
import io.verbscope.verbs.raw.IbvSendWr;
import io.verbscope.verbs.raw.IbvSge;
import io.verbscope.verbs.raw.IbvWc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A virtual thread has no ring of its own, and so takes no short cut. */
class ShortCutsTest {
  private static final int CALLS = 5_000;
  private static final int MOST_BUFFERS = 3;
  private static final List<Verb> POSTS =
      List.of(PostVerb.SEND, PostVerb.SEND, PostVerb.RECEIVE, PostVerb.SHARED_RECEIVE);

  private record Call(Verb verb, long object, long requests, long completions, long result) {}

  private final SplittableRandom random = new SplittableRandom(8);
  private final Arena arena = Arena.global();

  @Test
  void theyWriteWhatTheFullDecodersWrite(@TempDir Path out) throws Exception {
    List<Call> calls = new ArrayList<>();
    for (int i = 0; i < CALLS; i++) {
      calls.add(random.nextInt(4) == 0 ? randomPoll() : randomPost());
    }

    List<String> inFull = record(calls, Thread.ofVirtual(), out.resolve("virtual"));
    List<String> withShortCuts = record(calls, Thread.ofPlatform(), out.resolve("platform"));

    assertThat(inFull).hasSizeGreaterThan(CALLS);
    assertThat(withShortCuts).isEqualTo(inFull);
  }

  private static List<String> record(List<Call> calls, Thread.Builder thread, Path out)
      throws IOException, InterruptedException {
    OwnFolder folder =
        new OwnFolder(out, new Manifest("host", 1, "Test", "25", "0", "", 0), Map.of());
    RecorderSettings settings = new RecorderSettings(Ring.MIN_BYTES, true);
    Session session = new Session(folder, settings, null, false, new Warnings(System.err));
    session.recorder().start();
    Fuse fuse = new Fuse("test", new Callers(session));
    thread.start(() -> calls.forEach(call -> make(call, fuse.begin()))).join();
    session.recorder().close();

    List<String> records = new ArrayList<>();
    EventReader reader = Recording.open(folder.path()).events();
    for (Event event = reader.next(); event != null; event = reader.next()) {
      if (event.type().kind() == Kind.DATA) {
        records.add(event.type() + " " + event.flags() + " " + FieldText.allOf(event));
      }
    }
    return records;
  }

  private static void make(Call call, Caller caller) {
    caller.arguments(call.object(), call.requests(), call.completions(), 0, 0);
    call.verb().enter(caller);
    call.verb().exit(caller, call.result());
    caller.end();
  }

  private Call randomPost() {
    long qp = randomBytes(IbvQp.STRUCT.size());
    IbvQp.QP_TYPE.set(qp, (random.nextInt(8) == 0 ? QueuePairType.UD : QueuePairType.RC).value());
    long chain = 0;
    for (int i = random.nextInt(3); i >= 0; i--) {
      long request = randomBytes(IbvSendWr.STRUCT.size());
      IbvRecvWr.NEXT.set(request, chain);
      IbvRecvWr.SG_LIST.set(request, randomBytes(MOST_BUFFERS * IbvSge.STRUCT.size()));
      IbvRecvWr.NUM_SGE.set(request, random.nextBoolean() ? 1 : random.nextInt(MOST_BUFFERS + 1));
      IbvSendWr.OPCODE.set(request, random.nextInt(random.nextBoolean() ? 5 : 12));
      chain = request;
    }
    return new Call(POSTS.get(random.nextInt(POSTS.size())), qp, chain, 0, 0);
  }

  private Call randomPoll() {
    int count = 1 + random.nextInt(3);
    long first = randomBytes(count * IbvWc.STRUCT.size());
    for (int i = 0; i < count; i++) {
      long completion = first + (long) i * IbvWc.STRUCT.size();
      IbvWc.STATUS.set(completion, random.nextInt(8) == 0 ? random.nextInt(20) : 0);
      IbvWc.OPCODE.set(completion, random.nextInt(4) + (random.nextBoolean() ? 0 : 128));
      IbvWc.WC_FLAGS.set(completion, random.nextBoolean() ? 0 : random.nextInt(16));
    }
    return new Call(new PollVerb(), random.nextLong(), count, first, count);
  }

  private long randomBytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return arena.allocateFrom(JAVA_BYTE, bytes).address();
  }
}
