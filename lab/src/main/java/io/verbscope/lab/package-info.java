/** What the end-to-end tests share with the benchmarks. */
@NullMarked
package io.verbscope.lab;

import org.jspecify.annotations.NullMarked;
