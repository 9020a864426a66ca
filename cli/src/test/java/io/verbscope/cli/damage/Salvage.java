package io.verbscope.cli.damage;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbscope.analyzer.input.InputException;
import io.verbscope.events.Event;
import io.verbscope.events.catalog.HostEvents.HostGap;
import io.verbscope.events.catalog.RecorderEvents.Gap;
import io.verbscope.events.catalog.WorkEvents.EmptyPolls;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What a damaged input gives, beside what the sound one has.
 *
 * @param told the warnings, or the refusal
 */
record Salvage(int kept, int lost, List<String> told) {
  /** Fails if it gives a record that the sound one has not, or more often. */
  static Salvage of(Path damaged, Job sound) throws IOException {
    List<String> left = checkedRecordsOf(sound);
    Job read;
    try {
      read = Job.read(damaged);
    } catch (InputException refusal) {
      return new Salvage(0, left.size(), List.of(refusal.getMessage()));
    }
    List<String> records = checkedRecordsOf(read);
    for (String record : records) {
      assertThat(left.remove(record)).as("the sound input has %s", record).isTrue();
    }
    return new Salvage(records.size(), left.size(), read.warnings());
  }

  void assertNoSilentLoss() {
    assertThat(lost == 0 || !told.isEmpty()).as("a loss is told").isTrue();
  }

  // Gaps stand for damage, and the other two may come from a ring's header, which has no check.
  private static List<String> checkedRecordsOf(Job job) {
    List<String> records = new ArrayList<>();
    for (Event event : job.events()) {
      boolean isGap = event.is(Gap.TYPE) || event.is(HostGap.TYPE);
      if (!isGap && !event.is(EmptyPolls.TYPE) && !event.isEntry()) {
        records.add(event.threadId() + " " + event.flags() + " " + event);
      }
    }
    return records;
  }
}
