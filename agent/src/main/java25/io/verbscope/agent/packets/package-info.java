/** Records captured packets. Needs JDK 25. Internal to verbscope. */
@NullMarked
package io.verbscope.agent.packets;

import org.jspecify.annotations.NullMarked;
