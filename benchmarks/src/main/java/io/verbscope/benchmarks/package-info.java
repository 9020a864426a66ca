/** Starts the processes that are measured, and compares their figures with the targets. */
@NullMarked
package io.verbscope.benchmarks;

import org.jspecify.annotations.NullMarked;
