/** Text, JSON and pcap, one class for each. Internal to verbscope. */
@NullMarked
package io.verbscope.analyzer.output;

import org.jspecify.annotations.NullMarked;
