package io.verbscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ProgressTest {
  private final StringWriter shown = new StringWriter();
  private long now;

  @Test
  void itShowsOnlyOnceAReadingIsLongAndLeavesNoTrace() {
    Progress progress = new Progress(new PrintWriter(shown), true, () -> now);
    progress.show(0.1);
    assertThat(shown.toString()).isEmpty();

    now = TimeUnit.SECONDS.toNanos(2);
    progress.show(0.5);
    progress.show(0.6);
    progress.show(1);
    assertThat(shown).hasToString("\rverbscope: reading: 50%\u001b[K\r\u001b[K");
  }

  @Test
  void aPipeGetsNone() {
    Progress progress = new Progress(new PrintWriter(shown), false, () -> now);
    now = TimeUnit.SECONDS.toNanos(2);
    progress.show(0.5);
    progress.clear();

    assertThat(shown.toString()).isEmpty();
  }
}
