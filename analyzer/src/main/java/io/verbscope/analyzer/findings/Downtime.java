package io.verbscope.analyzer.findings;

import io.verbscope.analyzer.clocks.Clocks;
import io.verbscope.analyzer.input.Stamp;
import io.verbscope.analyzer.machine.Outage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outages that a failure may be due to. A port's state is sampled, so an outage may be noticed
 * only after the failure that it caused. Such a one is the last cause to be tried.
 */
record Downtime(List<Outage> outages, Stamp failure, Clocks clocks) {
  @Nullable Verdict ifNoticedFirst() {
    boolean isProven =
        outages.stream().anyMatch(outage -> clocks.precedes(outage.down().start(), failure));
    return isProven ? Links.portDown(outages) : null;
  }

  @Nullable Verdict ifNoticedAtAll() {
    return outages.isEmpty() ? null : Links.portDown(outages);
  }
}
