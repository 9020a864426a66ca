package io.verbscope.analyzer.trace;

import io.verbscope.analyzer.input.Sighting;

/** A queue pair's move to a state, with the record that shows it. */
public record StateChange(String state, Sighting record) {}
