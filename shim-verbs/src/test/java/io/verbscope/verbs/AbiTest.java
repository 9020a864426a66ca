package io.verbscope.verbs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.verbscope.verbs.internal.Errno;
import io.verbscope.verbs.internal.IbvContext;
import io.verbscope.verbs.internal.IbvPortAttr;
import io.verbscope.verbs.internal.IbvRecvWr;
import io.verbscope.verbs.internal.Member;
import io.verbscope.verbs.internal.Memory;
import io.verbscope.verbs.internal.SendFlag;
import io.verbscope.verbs.internal.SendOpcode;
import io.verbscope.verbs.internal.Struct;
import io.verbscope.verbs.internal.VerbsContext;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Finds every struct, member and constant of the binding, and asks the C compiler about each. */
class AbiTest {
  private static final Map<Class<?>, String> PREFIXES =
      Map.ofEntries(
          Map.entry(Access.class, "IBV_ACCESS_"),
          Map.entry(CompletionOpcode.class, "IBV_WC_"),
          Map.entry(CompletionStatus.class, "IBV_WC_"),
          Map.entry(GidType.class, "IBV_GID_TYPE_"),
          Map.entry(LinkLayer.class, "IBV_LINK_LAYER_"),
          Map.entry(Mtu.class, "IBV_"),
          Map.entry(PortState.class, "IBV_PORT_"),
          Map.entry(QueuePairAttribute.class, "IBV_QP_"),
          Map.entry(QueuePairState.class, "IBV_QPS_"),
          Map.entry(QueuePairType.class, "IBV_QPT_"),
          Map.entry(SendFlag.class, "IBV_SEND_"),
          Map.entry(SendOpcode.class, "IBV_WR_"));

  private final Map<String, Long> claims = new LinkedHashMap<>();

  @Test
  void everySizeOffsetAndConstantIsTheHeaders(@TempDir Path folder) throws Exception {
    for (JavaClass found :
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.verbscope.verbs")) {
      claimStruct(found.reflect());
      claimConstants(found.reflect());
    }
    claimTheRest();

    assertThat(claims)
        .containsKeys(
            "sizeof(struct ibv_wc)",
            "offsetof(struct ibv_send_wr, wr.rdma.rkey)",
            "IBV_WC_REM_ACCESS_ERR");
    Map<String, Long> inC = evaluateInC(folder);
    claims.forEach(
        (expression, value) -> assertThat(value).as(expression).isEqualTo(inC.get(expression)));
  }

  private void claimStruct(Class<?> type) throws IllegalAccessException {
    for (Struct struct : constantsOf(type, Struct.class)) {
      String name = "struct " + struct.name();
      if (struct.sizing() == Struct.Sizing.EXACT) {
        claim("sizeof(" + name + ")", struct.size());
      } else {
        claim("sizeof(" + name + ") >= " + struct.size(), 1);
      }
      for (Member member : constantsOf(type, Member.class)) {
        claim("offsetof(" + name + ", " + member.name() + ")", member.offset());
        claim("sizeof(((" + name + " *) 0)->" + member.name() + ")", member.size());
      }
    }
  }

  private void claimConstants(Class<?> type) {
    if (type.isEnum() && NativeConstant.class.isAssignableFrom(type)) {
      assertThat(PREFIXES).containsKey(type);
      for (Object constant : type.getEnumConstants()) {
        claim(PREFIXES.get(type) + constant, ((NativeConstant) constant).value());
      }
    }
  }

  private void claimTheRest() throws IllegalAccessException {
    for (Errno errno : Errno.values()) {
      claim(errno.name(), errno.value());
    }
    String context = "offsetof(struct verbs_context, context)";
    claim(context + " - offsetof(struct verbs_context, sz)", VerbsContext.SZ_DISTANCE);
    claim(
        context + " - offsetof(struct verbs_context, query_port)",
        VerbsContext.QUERY_PORT_DISTANCE);
    claim("sizeof(struct verbs_context) - " + context, IbvContext.STRUCT.size());
    claim("__VERBS_ABI_IS_EXTENDED", VerbsContext.ABI_IS_EXTENDED);
    claim("sizeof(void *)", Memory.POINTER_BYTES);
    claim("sizeof(union ibv_gid)", Gid.BYTES);
    // Our ibv_port_attr ends with this member, padded to the struct's alignment.
    claim(
        "(offsetof(struct ibv_port_attr, port_cap_flags2) + 2 + 3) / 4 * 4",
        IbvPortAttr.STRUCT.size());
    // The binding and the agent treat the start of a send request as a receive request.
    for (Member member : constantsOf(IbvRecvWr.class, Member.class)) {
      claim("offsetof(struct ibv_send_wr, " + member.name() + ") + 0", member.offset());
    }
  }

  private void claim(String expression, long value) {
    assertThat(claims.put(expression, value)).as(expression).isNull();
  }

  private static <T> List<T> constantsOf(Class<?> owner, Class<T> type)
      throws IllegalAccessException {
    List<T> constants = new ArrayList<>();
    for (java.lang.reflect.Field field : owner.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers()) && type.isAssignableFrom(field.getType())) {
        constants.add(type.cast(field.get(null)));
      }
    }
    return constants;
  }

  private Map<String, Long> evaluateInC(Path folder) throws IOException, InterruptedException {
    StringBuilder program =
        new StringBuilder("#include <stdio.h>\n#include <infiniband/verbs.h>\nint main(void) {\n");
    for (String expression : claims.keySet()) {
      program.append("printf(\"%lld\\n\", (long long) (").append(expression).append("));\n");
    }
    Files.writeString(folder.resolve("abi.c"), program + "}\n");
    Process compiler =
        new ProcessBuilder("sh", "-c", "gcc abi.c -o abi && ./abi")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(compiler.getInputStream().readAllBytes(), UTF_8);
    assertThat(compiler.waitFor()).as(output).isZero();

    Map<String, Long> values = new LinkedHashMap<>();
    Iterator<String> lines = output.lines().iterator();
    claims.keySet().forEach(expression -> values.put(expression, Long.valueOf(lines.next())));
    return values;
  }
}
