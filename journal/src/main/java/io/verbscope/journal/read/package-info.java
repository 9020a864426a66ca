/** Reads recordings, whole or not, and never changes them. Internal to verbscope. */
@NullMarked
package io.verbscope.journal.read;

import org.jspecify.annotations.NullMarked;
