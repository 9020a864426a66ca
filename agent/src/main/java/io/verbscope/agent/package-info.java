/** The agent's start-up and options. Internal to verbscope. */
@NullMarked
package io.verbscope.agent;

import org.jspecify.annotations.NullMarked;
