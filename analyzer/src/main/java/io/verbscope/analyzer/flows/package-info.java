/** What captured packets show by themselves: resends, refusals, silence and congestion. */
@NullMarked
package io.verbscope.analyzer.flows;

import org.jspecify.annotations.NullMarked;
