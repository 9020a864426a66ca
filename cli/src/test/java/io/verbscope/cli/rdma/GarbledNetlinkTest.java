package io.verbscope.cli.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.verbscope.cli.damage.Damage;
import io.verbscope.cli.damage.Trials;
import io.verbscope.verbs.netlink.Attribute;
import io.verbscope.verbs.netlink.Attributes;
import io.verbscope.verbs.netlink.NetlinkException;
import java.io.StringWriter;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** From a kernel's bytes to the printed table, with any attributes and any values. */
class GarbledNetlinkTest {
  private static final Device DEVICE = Device.live("mlx5_0", 3, 1);
  private static final ObjectMapper JSON = new ObjectMapper();

  @Test
  void garbageIsShownOrRefusedInALine() {
    Trials.run(
        "netlink replies",
        150,
        random -> {
          byte[] sound = anyAttributes(0, random).bytes();
          byte[] reply = random.nextBoolean() ? sound : Damage.to(sound, random);
          Table table;
          try {
            table = tableOf(Attributes.parse(ByteBuffer.wrap(reply)), random);
          } catch (NetlinkException refusal) {
            assertThat(refusal).hasMessageContaining("malformed").hasMessageNotContaining("\n");
            return;
          }
          StringWriter text = new StringWriter();
          StringWriter json = new StringWriter();
          table.writeText(text, random.nextBoolean());
          table.writeJson(json, random.nextBoolean());
          assertThat(text.toString()).contains("mlx5_0").doesNotContain("\u001b");
          assertThat(JSON.readTree(json.toString())).hasSize(3);
        });
  }

  private static Table tableOf(Attributes told, SplittableRandom random) throws NetlinkException {
    ResourceKind kind = Damage.oneOf(random, List.of(ResourceKind.values()));
    return new Table(
        List.of(
            DeviceRows.device(DEVICE, told, true),
            DeviceRows.link(DEVICE, 1, told, true),
            new KernelRows(true).of(kind, DEVICE, told)));
  }

  private static Told anyAttributes(int depth, SplittableRandom random)
      throws ReflectiveOperationException {
    Told told = new Told();
    if (depth == 1) {
      told.text(Attribute.DRIVER_STRING, "key");
    }
    for (Attribute attribute : Attribute.values()) {
      if (random.nextInt(20) < (depth == 0 ? 19 : 2 - depth)) {
        add(told, attribute, depth, random);
      }
    }
    return told;
  }

  private static Told add(Told told, Attribute attribute, int depth, SplittableRandom random)
      throws ReflectiveOperationException {
    long number = Damage.oddNumber(random);
    return switch (shapeOf(attribute)) {
      case "U8" -> told.u8(attribute, (int) number);
      case "U32" -> told.u32(attribute, (int) number);
      case "U64" -> told.u64(attribute, number);
      case "STRING" ->
          told.text(attribute, Damage.oneOf(random, List.of("", "a b", "\u001b[2J\"")));
      case "SOCKET_ADDRESS" -> told.ipv6(attribute, new byte[16], (int) number);
      default -> told.nest(attribute, anyAttributes(depth + 1, random));
    };
  }

  // The shim keeps this to itself.
  private static String shapeOf(Attribute attribute) throws ReflectiveOperationException {
    Field shape = Attribute.class.getDeclaredField("shape");
    shape.setAccessible(true);
    return shape.get(attribute).toString();
  }
}
