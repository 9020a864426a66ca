package io.verbscope.agent.packets;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PacketClockTest {
  private static final long SECOND = 1_000_000_000;
  private static final long OFFSET = 1_798_183_055 * SECOND;
  private static final long NOW = 40 * SECOND;

  private final PacketClock clock = new PacketClock(30 * SECOND, OFFSET);

  @Test
  void aStampMayBeTheTimeOfDayOrTheTimeSinceBoot() {
    assertThat(clock.timeOf(OFFSET + 37 * SECOND, NOW)).isEqualTo(37 * SECOND);
    assertThat(clock.timeOf(37 * SECOND, NOW)).isEqualTo(37 * SECOND);
  }

  @Test
  void aStampThatNoClockExplainsBecomesTheTimeOfReading() {
    assertThat(clock.timeOf(OFFSET + 3600 * SECOND, NOW)).isEqualTo(NOW);
    assertThat(clock.timeOf(0, NOW)).isEqualTo(NOW);
  }
}
