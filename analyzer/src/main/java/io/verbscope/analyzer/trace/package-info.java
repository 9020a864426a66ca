/** Rebuilds objects, connections and work requests from events. Internal to verbscope. */
@NullMarked
package io.verbscope.analyzer.trace;

import org.jspecify.annotations.NullMarked;
