/** Clears up after processes that have ended: their rings, and the space of their recordings. */
@NullMarked
package io.verbscope.journal.upkeep;

import org.jspecify.annotations.NullMarked;
