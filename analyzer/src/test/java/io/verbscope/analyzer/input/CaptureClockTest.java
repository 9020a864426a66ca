package io.verbscope.analyzer.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaptureClockTest {
  @ParameterizedTest
  @CsvSource({
    "a step back,      9000 9100 1100 1200,       9000 9100 9100 9200",
    "disorder,         9000 9100 9050 9200,       9000 9100 9050 9200",
    "a silence,        1000 1100 9000 9100,       1000 1100 9000 9100",
    "one early stamp,  9000 9100 0 9200 9300,     9000 9100 9100 9200 9300",
    "one late stamp,   1000 1100 9000 1200 1300,  1000 1100 9000 1200 1300"
  })
  void withoutARecordingOnlyALastingJumpBackIsAStep(String name, String stamps, String steady) {
    CaptureClock clock = new CaptureClock(List.of());

    assertThat(nanosOf(stamps).stream().map(clock::steadyNanos))
        .as(name)
        .isEqualTo(nanosOf(steady));
  }

  private static List<Long> nanosOf(String millis) {
    return Stream.of(millis.split(" "))
        .map(Long::valueOf)
        .map(TimeUnit.MILLISECONDS::toNanos)
        .toList();
  }
}
