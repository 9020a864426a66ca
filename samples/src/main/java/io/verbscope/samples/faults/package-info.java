/** A client and a server that make one mistake after another, each on a connection of its own. */
@NullMarked
package io.verbscope.samples.faults;

import org.jspecify.annotations.NullMarked;
