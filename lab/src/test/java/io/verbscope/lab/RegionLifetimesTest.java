package io.verbscope.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.verbscope.lab.apps.RegionLifetimes;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What takes too many rounds for the guest, on the test double. WholeShimTest has the traffic. */
@ResourceLock(Lanes.HOST)
class RegionLifetimesTest {
  @TempDir Path folder;

  @Test
  void aRegionKeepsItsMemoryUntilItIsClosedAndNoLonger() throws Exception {
    String refused = "IllegalStateException: Session is acquired by 1 clients";

    assertThat(run("-Xmx16m", "all").quietly().shown())
        .containsOnly(
            entry("automatic kept while open", "true"),
            entry("automatic kept once closed", "false"),
            entry("direct kept while open", "true"),
            entry("direct kept once closed", "false"),
            entry("one of two regions closed twice", refused),
            entry("both regions closed", "fine"),
            entry("closed arena", "IllegalStateException: The memory's arena is closed"),
            entry("registered by another thread", refused),
            entry("closed by another thread", "fine"),
            entry("owner first", refused),
            entry("owner's memory at last", "false"),
            entry("closed under a region in a race", "0"),
            entry("many regions", "fine"));
  }

  @Test
  void aRuntimeThatCannotHoldAnArenaSaysSoOnceAndStillRegisters() throws Exception {
    Ran ran = run("--limit-modules=java.base", "briefly").successfully();

    assertThat(ran.err()).containsOnlyOnce("close each region before its arena");
    assertThat(ran.shown()).containsEntry("automatic kept while open", "true");
  }

  private Ran run(String flag, String extent) throws Exception {
    return Ran.onHost(
        folder,
        Checkout.JAVA,
        Checkout.NATIVE_ACCESS,
        InstantVerbs.flag(),
        "-XX:+UseSerialGC",
        flag,
        "-cp",
        Checkout.APPS,
        RegionLifetimes.class.getName(),
        extent);
  }
}
