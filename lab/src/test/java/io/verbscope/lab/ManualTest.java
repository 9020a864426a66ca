package io.verbscope.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

@ResourceLock(Lanes.HOST)
class ManualTest {
  private static final Pattern LINK_TO_A_FILE = Pattern.compile("]\\(([^):#]+)[#)]");

  @Test
  void everyLinkAndPictureLeadsToAFile() throws IOException {
    List<Path> pages = new ArrayList<>(List.of(Checkout.ROOT.resolve("README.md")));
    try (Stream<Path> files = Files.list(Checkout.ROOT.resolve("docs"))) {
      files.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
    }
    List<Path> targets = new ArrayList<>();
    for (Path page : pages) {
      LINK_TO_A_FILE
          .matcher(Files.readString(page))
          .results()
          .forEach(link -> targets.add(page.resolveSibling(link.group(1))));
    }

    assertThat(targets).isNotEmpty().allSatisfy(target -> assertThat(target).exists());
  }
}
