package io.verbscope.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbscope.events.Event;
import io.verbscope.events.catalog.ProcessEvents.ClockMapping;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CaptureClockTest {
  private static final long MILLISECOND = 1_000_000;
  private static final long HOUR = 3_600_000 * MILLISECOND;

  private long now = 5 * HOUR;
  private long offset = 490_000 * HOUR;
  private final List<Event> mappings = new ArrayList<>();
  private final CaptureClock clock = new CaptureClock(() -> now, () -> now + offset, mappings::add);
  private final List<Long> arrivals = new ArrayList<>();
  private final List<Long> stamps = new ArrayList<>();
  private final List<Long> times = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(longs = {HOUR, -HOUR, 2000 * MILLISECOND, -10 * MILLISECOND})
  void packetsKeepTheirTimesAcrossAStepEvenIfTheyAreReadAfterIt(long step) {
    arrive(20);
    read();
    arrive(20);
    offset += step;
    arrive(20);
    read();
    arrive(20);
    read();

    assertThat(times).isEqualTo(arrivals);
    assertThat(times.stream().map(this::shown)).containsExactlyElementsOf(stamps);
    assertThat(mappings).hasSize(2);
    assertThat(mappings.getLast().get(ClockMapping.STEP_NS)).isEqualTo(Math.abs(step));
    assertThat(mappings.getLast().get(ClockMapping.BACKWARDS) != 0).isEqualTo(step < 0);
  }

  @Test
  void stampsMayAlternateAroundAStep() {
    for (long step : new long[] {0, -HOUR, HOUR, -HOUR}) {
      offset += step;
      arrive(1);
    }
    read();

    assertThat(times).isEqualTo(arrivals);
    assertThat(times.stream().map(this::shown)).containsExactlyElementsOf(stamps);
  }

  @ParameterizedTest
  @ValueSource(longs = {HOUR, -HOUR})
  void theStampsOfAnOldFileOrAnotherHostIgnoreThisHostsStep(long step) {
    for (long behind : new long[] {1000 * HOUR, 0}) {
      long otherOffset = clock.epochOffset() - behind;
      long first = clock.timeOf(now + otherOffset);
      offset += step;
      now += MILLISECOND;

      assertThat(clock.timeOf(now + otherOffset)).isEqualTo(first + MILLISECOND);
    }
    assertThat(mappings).hasSize(1);
  }

  @Test
  void theEndHasTheTimeOfDayAfterAStepThatNoPacketFollowed() {
    arrive(1);
    read();
    now += MILLISECOND;
    offset -= HOUR;

    assertThat(shown(clock.end())).isEqualTo(now + offset);
    assertThat(shown(times.getFirst())).isEqualTo(stamps.getFirst());
  }

  private void arrive(int packets) {
    for (int i = 0; i < packets; i++) {
      now += MILLISECOND;
      arrivals.add(now);
      stamps.add(now + offset);
    }
  }

  private void read() {
    while (times.size() < stamps.size()) {
      times.add(clock.timeOf(stamps.get(times.size())));
    }
  }

  /** The time of day by the last mapping up to that time. */
  private long shown(long time) {
    Event mapping =
        mappings.stream()
            .filter(event -> event.time() <= time)
            .max(Comparator.comparingLong(Event::time))
            .orElseThrow();
    return mapping.get(ClockMapping.EPOCH_NS) + time - mapping.time();
  }
}
