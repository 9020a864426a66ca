package io.verbscope.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbscope.events.catalog.PacketEvents.Packet;
import io.verbscope.events.catalog.WorkEvents.Completion;
import io.verbscope.events.catalog.WorkEvents.PostSend;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventTest {
  @Test
  void aFieldThatWasNotSetIsAbsentRatherThanZero() {
    Event event = new Event(Completion.TYPE).set(Completion.STATUS, 0);

    assertThat(event.find(Completion.STATUS)).isZero();
    assertThat(event.find(Completion.OPCODE)).isNull();
    assertThatThrownBy(() -> event.get(Completion.OPCODE))
        .hasMessage("Completion record has no opcode");
    assertThat(event.reset(1, 2).has(Completion.STATUS)).isFalse();
  }

  @Test
  void aFieldOfAnotherTypeIsRefused() {
    assertThatThrownBy(() -> new Event(Completion.TYPE).set(PostSend.RKEY, 1))
        .hasMessage("rkey is not a field of Completion");
    assertThatThrownBy(() -> new Event(Packet.TYPE).set(Field.ERRNO, 1))
        .hasMessage("errno is not a field of Packet");
  }

  @Test
  void valuesAreShownByNameAndUnknownOnesByNumber() {
    Event event = new Event(PostSend.TYPE).set(Field.ERRNO, 12).set(PostSend.REQUEST.wrId(), -1);
    event.set(PostSend.OPCODE, 99).set(PostSend.FLAGS, 0x103).set(PostSend.RKEY, 0xabc);

    assertThat(FieldText.allOf(event))
        .isEqualTo(
            "errno=ENOMEM wr_id=18446744073709551615 opcode=99 flags=FENCE|SIGNALED|0x100"
                + " rkey=0xabc");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "::",
        "::1",
        "fe80::2:c903:1:2",
        "2001:db8:0:1:1:1:1:1",
        "2001:db8::1:0:0:1",
        "1:0:0:2::",
        "192.0.2.1"
      })
  void addressesHaveTheirCanonicalForm(String address) {
    assertThat(FieldText.address(addressOf(address))).isEqualTo(address);
  }

  @Property(seed = "1", tries = 300)
  void theJdkParsesEveryAddressBack(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    byte[] address = new byte[16];
    for (int i = 0; i < address.length; i++) {
      address[i] = random.nextInt(4) == 0 ? (byte) random.nextInt(255) : 0;
    }
    assertThat(addressOf(FieldText.address(address))).isEqualTo(address);
  }

  private static byte[] addressOf(String literal) {
    try {
      return InetAddress.getAllByName(literal)[0].getAddress();
    } catch (UnknownHostException e) {
      throw new AssertionError(literal, e);
    }
  }
}
