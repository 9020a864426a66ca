/** From a calling thread's ring to the the journal. Internal to verbscope. */
@NullMarked
package io.verbscope.journal.write;

import org.jspecify.annotations.NullMarked;
