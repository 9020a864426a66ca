/** What a recording says of its host and its JVM, over time. */
@NullMarked
package io.verbscope.analyzer.machine;

import org.jspecify.annotations.NullMarked;
