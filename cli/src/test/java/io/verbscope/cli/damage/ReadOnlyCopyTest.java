package io.verbscope.cli.damage;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbscope.journal.format.Layout;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Recordings that have come from another machine, onto a medium that cannot be written. */
@EnabledOnOs(OS.LINUX)
class ReadOnlyCopyTest {
  private static final int CAPABILITY_VERSION_3 = 0x20080522;
  private static final int DAC_OVERRIDE = 1 << 1;

  @TempDir Path folder;

  @Test
  void everyCommandGivesWhatItGaveAtHomeAndChangesNothing() throws IOException {
    Path job = Folders.copy(Folders.SHIPPED_JOB, folder.resolve("job"));
    Path killed = KilledProcess.record(job);
    List<Commands.Result> atHome = runAll(job);
    travel(job);
    Map<Path, String> before = stateOf(job);

    // This runs on a thread of its own, so the rest of the JVM keeps its privilege.
    Assertions.assertTimeoutPreemptively(
        Duration.ofMinutes(2),
        () -> {
          obeyPermissionsOnThisThread();
          Path ring = killed.resolve(KilledProcess.RING);
          assertThatThrownBy(() -> Files.newByteChannel(ring, StandardOpenOption.WRITE).close())
              .isInstanceOf(AccessDeniedException.class);
          assertThat(runAll(job)).isEqualTo(atHome);
        });

    assertThat(stateOf(job)).isEqualTo(before);
  }

  private static List<Commands.Result> runAll(Path job) throws IOException {
    List<Commands.Result> results = new ArrayList<>();
    for (String command : Commands.ON_RECORDS) {
      Commands.Result result = Commands.run(command, job);
      assertThat(result.status()).as("%s: %s", command, result.err()).isLessThan(2);
      results.add(result);
    }
    return results;
  }

  /** What Windows, macOS and a careless copy do on the way. */
  private static void travel(Path job) throws IOException {
    for (Path file : Folders.filesIn(job)) {
      Files.writeString(file.resolveSibling("._" + file.getFileName()), "Mac OS X");
      if (file.endsWith(Layout.MANIFEST)) {
        Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n"));
      } else if (file.endsWith("metadata.cq4t")) {
        Files.delete(file);
      }
    }
    for (Path path : Folders.allIn(job)) {
      Files.setLastModifiedTime(path, FileTime.fromMillis(0));
      String mode = Files.isDirectory(path) ? "r-x------" : "r--------";
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
    }
  }

  // A folder's times also show a file that was made and deleted again.
  private static Map<Path, String> stateOf(Path job) throws IOException {
    Map<Path, String> state = new TreeMap<>();
    for (Path path : Folders.allIn(job)) {
      int contents = Files.isDirectory(path) ? 0 : Arrays.hashCode(Files.readAllBytes(path));
      state.put(path, contents + " " + Files.readAttributes(path, "unix:ctime,lastModifiedTime"));
    }
    return state;
  }

  /** Root would write to a read-only file, by a capability that each thread has for itself. */
  private static void obeyPermissionsOnThisThread() throws Throwable {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment header = arena.allocateFrom(JAVA_INT, CAPABILITY_VERSION_3, 0);
      MemorySegment sets = arena.allocate(JAVA_INT, 6);
      assertThat((int) libc("capget").invokeExact(header, sets)).isZero();
      sets.set(JAVA_INT, 0, sets.get(JAVA_INT, 0) & ~DAC_OVERRIDE);
      assertThat((int) libc("capset").invokeExact(header, sets)).isZero();
    }
  }

  private static MethodHandle libc(String name) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.defaultLookup().findOrThrow(name),
        FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS));
  }
}
