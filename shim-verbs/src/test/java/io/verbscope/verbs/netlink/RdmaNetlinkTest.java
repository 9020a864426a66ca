package io.verbscope.verbs.netlink;

import static io.verbscope.verbs.netlink.ScriptedKernel.attribute;
import static io.verbscope.verbs.netlink.ScriptedKernel.int32;
import static io.verbscope.verbs.netlink.ScriptedKernel.joined;
import static io.verbscope.verbs.netlink.ScriptedKernel.message;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Replies that no healthy kernel gives. The lab has the healthy ones. */
class RdmaNetlinkTest {
  private static final int REPLY = Command.GET.messageType();
  private static final byte[] DONE = message(Abi.NLMSG_DONE, 0, int32(0));
  private static final byte[] RXE0 = device("rxe0", 0);

  @Test
  void aDumpMayComeInSeveralDatagramsOfSeveralMessages() throws Exception {
    byte[] nothing = message(Abi.NLMSG_NOOP, 0);
    assertThat(namesFrom(joined(RXE0, device("b", 0)), joined(nothing, device("cc", 0), DONE)))
        .containsExactly("rxe0", "b", "cc");
  }

  @Test
  void attributesOfANewerKernelAreSkipped() throws Exception {
    assertThat(namesFrom(device("rxe0", 0, attribute(999, new byte[3])), DONE))
        .containsExactly("rxe0");
  }

  @Test
  void aTableMayHaveTheNestedFlagAndEmptyEntries() throws Exception {
    int entry = Attribute.RES_CM_ID_ENTRY.type() | Abi.NLA_F_NESTED;
    byte[] table =
        attribute(
            Attribute.RES_CM_ID.type() | Abi.NLA_F_NESTED,
            attribute(entry),
            attribute(entry, attribute(Attribute.RES_CM_IDN.type(), int32(-1))));
    try (ScriptedKernel kernel = new ScriptedKernel()) {
      RdmaNetlink client =
          kernel.answers(RXE0, DONE).answers(message(REPLY, 0, table), DONE).client();

      assertThat(client.resources(client.devices().getFirst(), ResourceTable.CM_ID))
          .extracting(id -> id.number(Attribute.RES_CM_IDN))
          .containsExactly(0xffff_ffffL);
    }
  }

  @Test
  void anInterruptedDumpIsAskedForAgain() throws Exception {
    try (ScriptedKernel kernel = new ScriptedKernel()) {
      kernel.answers(device("stale", Abi.NLM_F_DUMP_INTR), DONE).answers(RXE0, DONE);

      assertThat(kernel.client().devices()).extracting(KernelDevice::name).containsExactly("rxe0");
    }
  }

  @Test
  void aDumpThatIsAlwaysInterruptedIsAnError() {
    try (ScriptedKernel kernel = new ScriptedKernel()) {
      for (int i = 0; i < RdmaNetlink.ATTEMPTS; i++) {
        kernel.answers(RXE0, message(Abi.NLMSG_DONE, Abi.NLM_F_DUMP_INTR, int32(0)));
      }
      assertThatThrownBy(kernel.client()::devices)
          .hasMessage("changes interrupted the kernel 3 times while it listed its RDMA devices");
    }
  }

  @Test
  @Timeout(60)
  void silenceEndsInAnErrorAndNotInAPartOfTheList() {
    assertFails("did not come, or stopped before its end");
    assertFails("did not come, or stopped before its end", RXE0);
  }

  @Test
  void aRefusalOrAFailureMidwayNamesTheErrno() {
    assertFails(
        "the kernel did not give its RDMA devices: Invalid argument (the device has gone",
        message(Abi.NLMSG_ERROR, 0, int32(-Abi.EINVAL), new byte[Abi.NLMSG_HDRLEN]));
    assertFails("Message too long", RXE0, message(Abi.NLMSG_DONE, 0, int32(-90)));
  }

  @Test
  void eachFaultOfAMessageIsNamed() {
    byte[] foreign = RXE0.clone();
    foreign[Reply.SEQUENCE_OFFSET] ^= 2;

    assertFails("header is cut short", new byte[0]);
    assertFails("a message claims 0 bytes", new byte[Abi.NLMSG_HDRLEN]);
    assertFails("it answers another request", foreign);
    assertFails("the unknown type 77", message(77, 0));
    assertFails("its status is cut short", message(Abi.NLMSG_ERROR, 0));
    assertFails("it ends without the answer", message(Abi.NLMSG_ERROR, 0, int32(0)));
    assertFails("a part has 65537 bytes", new byte[NetlinkSocket.MAX_DATAGRAM_BYTES + 1]);
  }

  @Test
  void eachFaultOfAnAttributeIsNamed() {
    byte[] deep = new byte[0];
    for (int i = 0; i < 1000; i++) {
      deep = attribute(Attribute.RES_QP.type(), deep);
    }
    assertFails("nested over 8 deep", message(REPLY, 0, deep));
    assertFails("an attribute claims 0 bytes", message(REPLY, 0, int32(0)));
    assertFails("DEV_INDEX is missing", message(REPLY, 0), DONE);
    assertFails(
        "LID has 2 bytes, not 4", message(REPLY, 0, attribute(Attribute.LID.type(), new byte[2])));
    assertFails(
        "DEV_NAME is a string with no end",
        message(REPLY, 0, attribute(Attribute.DEV_NAME.type(), "rxe0".getBytes(UTF_8))));
  }

  @Test
  void anEndlessReplyIsGivenUp() throws Exception {
    Reply reply = new Reply(new Request(Command.GET, true, Map.of(), "devices"));
    for (int i = 0; i < Reply.MAX_DATAGRAMS; i++) {
      reply.add(ByteBuffer.wrap(RXE0));
    }
    assertThatThrownBy(() -> reply.add(ByteBuffer.wrap(RXE0))).hasMessageContaining("no end");
  }

  @Test
  void aReplyThatTheHeapCannotHoldIsGivenUp() throws Exception {
    Reply reply = new Reply(new Request(Command.GET, true, Map.of(), "devices"), 20L * RXE0.length);
    reply.add(ByteBuffer.wrap(RXE0));

    assertThatThrownBy(() -> reply.add(ByteBuffer.wrap(RXE0)))
        .hasMessageEndingWith("a larger heap");
  }

  @Test
  void aMessageCutAnywhereIsAnError() {
    for (int length = 0; length < RXE0.length; length++) {
      assertFails("malformed", Arrays.copyOf(RXE0, length), DONE);
    }
  }

  @Property(tries = 300, seed = "1")
  void damageGivesAnAnswerOrOneLineAndNeverACrash(
      @ForAll @Size(min = 1, max = 4) List<@IntRange(max = 999) Integer> places,
      @ForAll byte value) {
    byte[] reply = joined(RXE0, device("rxe1", 0), DONE);
    places.forEach(place -> reply[place % reply.length] = value);

    Throwable thrown = catchThrowable(() -> namesFrom(reply, DONE));

    if (thrown != null) {
      assertThat(thrown).isInstanceOf(NetlinkException.class).hasMessageNotContaining("\n");
    }
  }

  private static byte[] device(String name, int flags, byte[]... more) {
    return message(
        REPLY,
        flags,
        joined(more),
        attribute(Attribute.DEV_INDEX.type(), int32(7)),
        attribute(Attribute.DEV_NAME.type(), (name + "\0").getBytes(UTF_8)),
        attribute(Attribute.PORT_INDEX.type(), int32(1)));
  }

  private static List<String> namesFrom(byte[]... datagrams) throws NetlinkException {
    try (ScriptedKernel kernel = new ScriptedKernel()) {
      for (int i = 0; i < RdmaNetlink.ATTEMPTS; i++) {
        kernel.answers(datagrams);
      }
      return kernel.client().devices().stream().map(KernelDevice::name).toList();
    }
  }

  private static void assertFails(String saying, byte[]... datagrams) {
    assertThatThrownBy(() -> namesFrom(datagrams))
        .isInstanceOf(NetlinkException.class)
        .hasMessageContaining(saying);
  }
}
