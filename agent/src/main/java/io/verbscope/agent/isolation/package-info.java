/** Keeps the agent's libraries and privileges apart from the application's. */
@NullMarked
package io.verbscope.agent.isolation;

import org.jspecify.annotations.NullMarked;
