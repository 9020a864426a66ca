/** The probe for shim-verbs. Internal to verbscope. */
@NullMarked
package io.verbscope.agent.shim;

import org.jspecify.annotations.NullMarked;
