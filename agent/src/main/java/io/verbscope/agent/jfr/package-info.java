/** Writes {@code recording.jfr}. */
@NullMarked
package io.verbscope.agent.jfr;

import org.jspecify.annotations.NullMarked;
