/** The C side of libibverbs: its functions and its structs. Not part of the API. */
@NullMarked
package io.verbscope.verbs.internal;

import org.jspecify.annotations.NullMarked;
