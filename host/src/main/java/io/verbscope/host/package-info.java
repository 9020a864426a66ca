/** What sysfs and procfs say about this machine. Internal to verbscope. */
@NullMarked
package io.verbscope.host;

import org.jspecify.annotations.NullMarked;
