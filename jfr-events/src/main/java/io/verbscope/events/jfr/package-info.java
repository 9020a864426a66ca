/** Events in JDK Flight Recorder. Internal to verbscope. */
@NullMarked
package io.verbscope.events.jfr;

import org.jspecify.annotations.NullMarked;
