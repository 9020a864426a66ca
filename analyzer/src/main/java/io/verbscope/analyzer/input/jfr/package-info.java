/** Turns a JFR file into a recording that says what it lacks. Internal to verbscope. */
@NullMarked
package io.verbscope.analyzer.input.jfr;

import org.jspecify.annotations.NullMarked;
