package io.verbscope.analyzer.findings;

import io.verbscope.analyzer.clocks.Clocks;
import io.verbscope.analyzer.input.Stamp;
import io.verbscope.analyzer.machine.Outage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outages that a failure may be due to. A port's state is sampled, so an outage may be noticed
 * only after the failure that it caused, or be over some time before that is noticed. One that is
 * not proven to overlap the wait is the last cause to be tried.
 */
record Downtime(List<Outage> outages, Stamp waitingSince, Stamp failure, Clocks clocks) {
  @Nullable Verdict ifProven() {
    return outages.stream().anyMatch(this::overlapsTheWait) ? Links.portDown(outages) : null;
  }

  @Nullable Verdict ifNoticedAtAll() {
    return outages.isEmpty() ? null : Links.portDown(outages);
  }

  private boolean overlapsTheWait(Outage outage) {
    return clocks.precedes(outage.down().start(), failure)
        && Links.lastedUntil(outage, waitingSince, clocks);
  }
}
