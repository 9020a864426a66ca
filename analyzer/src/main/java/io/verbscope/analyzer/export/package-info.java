/** Recordings in the formats of other tools. Internal to verbscope. */
@NullMarked
package io.verbscope.analyzer.export;

import org.jspecify.annotations.NullMarked;
