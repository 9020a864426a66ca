/**
 * The {@code verbscope} command. Its flags and output are the interface; its classes are internal.
 */
@NullMarked
package io.verbscope.cli;

import org.jspecify.annotations.NullMarked;
