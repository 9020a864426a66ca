package io.verbscope.analyzer.input;

import io.verbscope.journal.read.Recording;
import java.nio.file.Path;

/**
 * A recording in one of the inputs.
 *
 * @param name its location as the user knows it, which differs in an archive
 * @param isJfr whether the recording is a temporary one, made of the JFR file at that location
 */
record Found(Recording recording, Path location, String name, boolean isJfr) {}
