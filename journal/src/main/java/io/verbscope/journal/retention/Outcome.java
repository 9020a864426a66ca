package io.verbscope.journal.retention;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.verbscope.journal.format.Layout;
import io.verbscope.journal.format.SmallFiles;
import java.io.IOException;
import java.nio.file.Path;

/** The worst that befell a process, so that its recording need not be read to know its worth. */
public enum Outcome {
  HEALTHY,
  /** Calls or endpoints failed, as some do at an ordinary end too. */
  FAILED_CALLS,
  FAILED_REQUESTS;

  /** One that was not ended in order may have lost anything. */
  public static Outcome of(Path recording) {
    try {
      return valueOf(new String(SmallFiles.read(recording.resolve(Layout.OUTCOME)), UTF_8).strip());
    } catch (IOException | IllegalArgumentException unknown) {
      return FAILED_REQUESTS;
    }
  }

  public void writeTo(Path recording) throws IOException {
    SmallFiles.write(recording.resolve(Layout.OUTCOME), (name() + "\n").getBytes(UTF_8));
  }

  Outcome orWorse(Outcome other) {
    return other.compareTo(this) > 0 ? other : this;
  }
}
