/** From a calling thread's ring to the Chronicle Queue. Internal to verbscope. */
@NullMarked
package io.verbscope.journal.write;

import org.jspecify.annotations.NullMarked;
