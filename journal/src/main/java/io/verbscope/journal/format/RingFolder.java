package io.verbscope.journal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The folder in shared memory that has a recording's rings. It is named after the recording's
 * manifest and has a copy of that, so it is a recording in its own right.
 */
public final class RingFolder {
  public static final Path PARENT = Path.of("/dev/shm");
  public static final String PREFIX = "verbscope-rings-";

  /** The file that the recorded process keeps locked. */
  public static final String LOCK = "lock";

  /** The file that names the recording's folder, once there is one. */
  public static final String DESTINATION = "destination";

  private RingFolder() {}

  public static Path of(byte[] manifest) {
    CRC32C hash = new CRC32C();
    hash.update(manifest);
    return PARENT.resolve(PREFIX + Long.toHexString(hash.getValue()));
  }

  /** That of this recording, if it is on this machine. */
  public static @Nullable Path find(Path recording) {
    try {
      byte[] manifest = Manifest.bytesIn(recording);
      Path folder = of(manifest);
      // Anyone may make a folder there.
      boolean isOurs =
          Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
              && Files.getOwner(folder).equals(Files.getOwner(recording))
              && Arrays.equals(manifest, Manifest.bytesIn(folder));
      return isOurs ? folder : null;
    } catch (IOException gone) {
      return null;
    }
  }

  /** The recording's folder, as the recorded process knew it; or null if that had none. */
  public static @Nullable Path destinationOf(Path folder) {
    try {
      return Path.of(new String(SmallFiles.read(folder.resolve(DESTINATION)), UTF_8));
    } catch (IOException | InvalidPathException none) {
      return null;
    }
  }
}
