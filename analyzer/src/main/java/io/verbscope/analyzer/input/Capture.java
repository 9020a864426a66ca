package io.verbscope.analyzer.input;

import java.nio.file.Path;

/**
 * A capture file among the inputs.
 *
 * @param label what the user calls it, such as {@code job.tar.gz/x.pcap}
 * @param named whether it was given as an input, and not just found in one
 */
public record Capture(Path file, String label, boolean named) {}
