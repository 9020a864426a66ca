/** The rules that name a failure's cause. Internal to verbscope. */
@NullMarked
package io.verbscope.analyzer.findings;

import org.jspecify.annotations.NullMarked;
