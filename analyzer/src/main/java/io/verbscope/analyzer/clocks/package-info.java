/** What cause and effect prove about the clocks of different hosts. */
@NullMarked
package io.verbscope.analyzer.clocks;

import org.jspecify.annotations.NullMarked;
