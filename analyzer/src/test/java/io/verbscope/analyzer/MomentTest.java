package io.verbscope.analyzer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.verbscope.analyzer.input.InputException;
import io.verbscope.analyzer.resources.Moment;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MomentTest {
  @ParameterizedTest
  @CsvSource({
    "1970-01-01T23:59:58.5Z,          1970-01-01T23:59:58.5Z",
    "1970-01-02T01:59:58+02:00,       1970-01-01T23:59:58Z",
    "1970-01-01 23:59:58,             1970-01-01T23:59:58Z",
    "00:00:05.123456,                 1970-01-01T00:00:05.123456999Z",
    "00:00:05.123456789Z,             1970-01-01T00:00:05.123456789Z",
    "02:00,                           1970-01-01T02:00:00Z",
    "23:59:59,                        1969-12-31T23:59:59Z",
    "+1.5m,                           1970-01-01T00:01:30.00000001Z",
    "250us,                           1970-01-01T00:00:00.00025001Z",
    "-100ms,                          1970-01-01T00:59:59.90000001Z"
  })
  void aTimeIsReadBesideAnHourLongRecording(String written, Instant meant, @TempDir Path folder)
      throws Exception {
    BuiltProcess process = new BuiltProcess(folder, "App", "host");
    process.at(Duration.ofHours(1).toNanos()).exit();

    long nanos = Moment.parse(written).within(BuiltProcess.open(process)).epochNanos();

    assertThat(Instant.EPOCH.plusNanos(nanos)).isEqualTo(meant);
  }

  @Test
  void aTimeOfDayThatComesTwiceIsRefused(@TempDir Path folder) throws IOException {
    BuiltProcess process = new BuiltProcess(folder, "App", "host");
    process.at(Duration.ofHours(30).toNanos()).exit();

    assertThatThrownBy(() -> Moment.parse("03:00").within(BuiltProcess.open(process)))
        .hasMessageContaining("add the date");
  }

  @Property(tries = 300, seed = "1")
  void anyTextIsATimeOrIsRefusedByName(
      @ForAll
          @Chars({'0', '1', '9', ':', '.', '-', '+', 'T', 'Z', 's', 'h'})
          @StringLength(max = 14)
          String text) {
    Throwable thrown = catchThrowable(() -> Moment.parse(text));

    if (thrown != null) {
      assertThat(thrown).isInstanceOf(InputException.class).hasMessageContaining(text);
    }
  }
}
