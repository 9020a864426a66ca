/** Keeps a recording within its size, and decides what outlasts the rest. */
@NullMarked
package io.verbscope.journal.retention;

import org.jspecify.annotations.NullMarked;
