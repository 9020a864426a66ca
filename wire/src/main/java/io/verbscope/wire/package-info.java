/** Packet headers and capture files. Internal to verbscope. */
@NullMarked
package io.verbscope.wire;

import org.jspecify.annotations.NullMarked;
