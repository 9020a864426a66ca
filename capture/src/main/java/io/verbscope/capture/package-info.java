/** Live packet sources. Internal to verbscope. */
@NullMarked
package io.verbscope.capture;

import org.jspecify.annotations.NullMarked;
