package io.verbscope.agent.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.List;
import org.junit.jupiter.api.Test;

class LibraryRewriterTest {
  private static final String LOCKER = "net/openhft/chronicle/queue/impl/table/SingleTableStore";

  // It gave up on a free lock when the wall clock stepped forward.
  @Test
  void chroniclesTimeoutsDoNotGoByTheWallClock() throws IOException {
    ClassLoader loader = getClass().getClassLoader();
    byte[] original;
    try (InputStream in = loader.getResourceAsStream(LOCKER + ".class")) {
      original = in.readAllBytes();
    }

    byte[] rewritten = new LibraryRewriter(loader).transform(loader, LOCKER, null, null, original);

    assertThat(clocksReadIn(original)).containsOnly("java/lang/System");
    assertThat(clocksReadIn(rewritten)).containsOnly("io/verbscope/agent/isolation/PrivateSystem");
  }

  private static List<String> clocksReadIn(byte[] bytes) {
    return ClassFile.of().parse(bytes).methods().stream()
        .flatMap(method -> method.code().stream())
        .flatMap(code -> code.elementStream())
        .filter(InvokeInstruction.class::isInstance)
        .map(InvokeInstruction.class::cast)
        .filter(call -> call.name().equalsString("currentTimeMillis"))
        .map(call -> call.owner().asInternalName())
        .toList();
  }
}
