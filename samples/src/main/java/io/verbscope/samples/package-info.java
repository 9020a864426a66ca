/** Small real applications, healthy and faulty. They know nothing of the agent. */
@NullMarked
package io.verbscope.samples;

import org.jspecify.annotations.NullMarked;
