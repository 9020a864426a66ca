/** Finds the recordings that the user named, and merges their events. Internal to verbscope. */
@NullMarked
package io.verbscope.analyzer.input;

import org.jspecify.annotations.NullMarked;
