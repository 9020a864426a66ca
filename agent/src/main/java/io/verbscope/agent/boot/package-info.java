/** The only classes of the agent that are on the application's class path. */
@NullMarked
package io.verbscope.agent.boot;

import org.jspecify.annotations.NullMarked;
