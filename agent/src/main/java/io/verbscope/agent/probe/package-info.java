/** What all probes share. Internal to verbscope. */
@NullMarked
package io.verbscope.agent.probe;

import org.jspecify.annotations.NullMarked;
