/** The HTML report: what goes into it, and how that is kept small. */
@NullMarked
package io.verbscope.analyzer.report;

import org.jspecify.annotations.NullMarked;
