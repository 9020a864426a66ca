package io.verbscope.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.verbscope.lab.apps.CommandList;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the same words through iproute2's {@code rdma} and through verbscope, in the guest. */
final class RdmaTool {
  static final Path CLI = Checkout.ROOT.resolve("cli/target/verbscope-cli.jar");

  private RdmaTool() {}

  /** Another version skips the test; in CI, where that would go unseen, it fails. */
  static void requireKnownVersion(Path folder) throws Exception {
    String version = Guest.shared().run(folder, "rdma", "-V").successfully().out().strip();
    boolean known = version.contains("iproute2-6.1.");
    String why = "verbscope prints as iproute2 6.1 does, and the installed one is: " + version;
    assertThat(known || System.getenv("CI") == null).as(why).isTrue();
    assumeTrue(known, why);
  }

  /** Each command's stdout. */
  static Map<String, String> theirs(Path folder, List<String> commands) throws Exception {
    List<String> line =
        new ArrayList<>(
            List.of("bash", "-ec", "for words; do rdma $words; printf '\\f'; done", "bash"));
    line.addAll(commands);
    String[] parts = Guest.shared().run(folder, line.toArray()).quietly().out().split("\f", -1);
    Map<String, String> outputs = new LinkedHashMap<>();
    for (int i = 0; i < commands.size(); i++) {
      outputs.put(commands.get(i), parts[i]);
    }
    return outputs;
  }

  static Map<String, Ran> ours(Path folder, List<String> commands) throws Exception {
    // So many commands in one JVM repay a compiler.
    List<String> line =
        new ArrayList<>(
            List.of(
                "-Xmixed",
                Guest.QUICK_JVM,
                "-cp",
                Checkout.TEST_CLASSES + ":" + CLI,
                CommandList.class.getName()));
    line.addAll(commands);
    String[] parts = Guest.shared().java(folder, line.toArray()).quietly().out().split("\f", -1);
    Map<String, Ran> results = new LinkedHashMap<>();
    for (int i = 0; i < commands.size(); i++) {
      results.put(
          commands.get(i),
          new Ran(Integer.parseInt(parts[3 * i]), parts[3 * i + 1], parts[3 * i + 2]));
    }
    return results;
  }

  static List<JsonNode> rows(String json) throws IOException {
    return new Ran(0, json, "").json().valueStream().toList();
  }
}
