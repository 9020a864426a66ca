package io.verbscope.journal.write;

import io.verbscope.journal.format.Layout;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** The folder of the recording that is being made, which is made again if someone deletes it. */
final class OwnFolder {
  private final Path folder;
  private final Consumer<Throwable> onFault;
  private byte[] manifest = {};
  private boolean wasDeleted;

  OwnFolder(Path folder, Consumer<Throwable> onFault) {
    this.folder = folder;
    this.onFault = onFault;
    try (InputStream in = new FileInputStream(manifestFile().toFile())) {
      manifest = in.readAllBytes();
    } catch (IOException fault) {
      onFault.accept(fault);
    }
  }

  Path path() {
    return folder;
  }

  /** The journal's folder, which exists once this returns. */
  Path journal() throws IOException {
    restore();
    return Files.createDirectories(folder.resolve(Layout.JOURNAL));
  }

  /** Whether it has been deleted since this was last asked. */
  boolean takeDeletion() {
    try {
      restore();
    } catch (IOException later) {
      // The journal's next file will need it, and say so.
    }
    boolean answer = wasDeleted;
    wasDeleted = false;
    return answer;
  }

  private void restore() throws IOException {
    if (manifestFile().toFile().length() > 0) {
      return;
    }
    if (!wasDeleted) {
      wasDeleted = true;
      onFault.accept(
          new Setback(
              "the recording in "
                  + folder
                  + " was deleted; it is begun again, with the control path and a count of the"
                  + " rest",
              null));
    }
    RecordingFolders.makeAgain(folder);
    try (OutputStream out = new FileOutputStream(manifestFile().toFile())) {
      out.write(manifest);
    }
  }

  private Path manifestFile() {
    return folder.resolve(Layout.MANIFEST);
  }
}
