package io.verbscope.agent.host;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * An output of the JVM's own log that gets a line for each safepoint. The file has no name once it
 * is open, and is in memory where possible, since the JVM must never wait for a disk on our behalf.
 */
final class SafepointLog {
  private static final File MEMORY = new File("/dev/shm");
  // The JVM itself stores to a file there during each pause.
  private static final File TEMPORARY = new File("/tmp");

  private final JdkInternals jdk;
  private final String output;
  private final InputStream in;
  private String unfinishedLine = "";
  private long bytesRead;

  SafepointLog(JdkInternals jdk) throws IOException, ReflectiveOperationException {
    this.jdk = jdk;
    File folder = MEMORY.canWrite() && MEMORY.getUsableSpace() > 0 ? MEMORY : TEMPORARY;
    File file = new File(folder, "verbscope-pauses-" + System.nanoTime());
    output = "VM.log output=\"file=" + file.getAbsolutePath() + "\"";
    if (!file.createNewFile()) {
      throw new IOException(file + " exists");
    }
    try {
      // In this order, so that the JVM never writes what nobody reads.
      in = new FileInputStream(file);
      configure(" output_options=filecount=0 what=safepoint=info decorators=timenanos");
    } finally {
      file.delete();
    }
  }

  /** The whole lines that were written since the last call. */
  List<String> newLines() throws IOException {
    byte[] bytes = in.readAllBytes();
    bytesRead += bytes.length;
    List<String> lines = List.of((unfinishedLine + new String(bytes, US_ASCII)).split("\n", -1));
    unfinishedLine = lines.get(lines.size() - 1);
    return lines.subList(0, lines.size() - 1);
  }

  long bytesRead() {
    return bytesRead;
  }

  /** Ends the output, frees its memory, and returns its last lines. */
  List<String> close() throws IOException, ReflectiveOperationException {
    try (in) {
      configure(" what=all=off");
      return newLines();
    }
  }

  private void configure(String settings) throws IOException, ReflectiveOperationException {
    String complaint = jdk.command(output + settings);
    if (!complaint.isBlank()) {
      throw new IOException(complaint.strip());
    }
  }
}
