/** Defined in the bootstrap loader, so that instrumented code in any class loader can call it. */
@NullMarked
package io.verbscope.agent.bridge;

import org.jspecify.annotations.NullMarked;
