package io.verbscope.agent.natives;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.verbscope.agent.verbs.Stubs;
import io.verbscope.verbs.internal.Downcall;
import io.verbscope.verbs.raw.Memory;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.instrument.Instrumentation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The agent's C library, from {@code src/main/c}. It is loaded once, and stays. */
final class HookLibrary {
  private static final String FILE = "libverbscope-hooks.so";
  private static final String FUNCTIONS =
      "prepare declare open close scan hook_slot function_behind take_news take_passed";
  private static final int NEWS_BYTES = 4096;

  private static @Nullable HookLibrary loaded;

  // Found at once, since asking the loader on an application's thread would clear its dlerror.
  private final Map<String, Long> functions = new HashMap<>();

  /** Calls that were let through unrecorded, between two times of the monotonic clock. */
  record Count(long calls, long firstTime, long lastTime, boolean hasControlPath) {}

  private HookLibrary(long library) {
    for (String name : FUNCTIONS.split(" ", -1)) {
      functions.put(name, Loader.find(library, "verbscope_" + name));
    }
  }

  /** The verbs' places and traits must be the same each time. */
  static synchronized HookLibrary load(NativeVerbs verbs, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    if (loaded == null) {
      HookLibrary hooks = new HookLibrary(fromJar());
      hooks.prepare(new HotSpot().describe(instrumentation));
      verbs.all().forEach(hooks::declare);
      Stubs.lookUpWith(address -> hooks.call("function_behind", address, 0, 0));
      loaded = hooks;
    }
    return loaded;
  }

  /** From now on, calls through stubs reach Java. */
  void open() {
    call("open", 0, 0, 0);
  }

  /** Waits for the calls that are in Java, and gives the libraries their own entries back. */
  void close() {
    call("close", 0, 0, 0);
  }

  void scan(boolean evenIfUnchanged) {
    call("scan", evenIfUnchanged ? 1 : 0, 0, 0);
  }

  /** Returns false if there is no stub left for it. */
  boolean hook(long slot, NativeVerb verb) {
    return (byte) call("hook_slot", slot, verb.place(), verb.traits()) != 0;
  }

  /** The names of libraries since the last time: after '+' if hooked, after '-' if not wholly. */
  List<String> takeNews() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(NEWS_BYTES);
      call("take_news", text.address(), 0, 0);
      return text.getString(0).lines().toList();
    }
  }

  Count take(Passed reason) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(JAVA_LONG, 3);
      long calls = call("take_passed", reason.code(), out.address(), 0);
      long[] rest = out.toArray(JAVA_LONG);
      // A thread that was counting meanwhile may have left no first time.
      return new Count(calls, rest[0] == 0 ? rest[1] : rest[0], rest[1], rest[2] != 0);
    }
  }

  private static long fromJar() throws IOException {
    if (!System.getProperty("os.arch").equals("amd64")) {
      throw new UnsupportedOperationException("that needs x86-64");
    }
    try (InputStream contents = HookLibrary.class.getResourceAsStream(FILE)) {
      if (contents == null) {
        throw new UnsupportedOperationException(
            "this jar lacks " + FILE + "; build it on Linux with gcc installed");
      }
      return Loader.openFromMemory(FILE, contents);
    }
  }

  private void prepare(long[] description) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment hotspot = arena.allocateFrom(JAVA_LONG, description);
      long refusal = call("prepare", hotspot.address(), 0, 0);
      if (refusal != 0) {
        throw new UnsupportedOperationException(Memory.textAt(refusal));
      }
    }
  }

  private void declare(NativeVerb verb) {
    for (String symbol : verb.symbols()) {
      long name = Arena.global().allocateFrom(symbol).address();
      if ((byte) call("declare", name, verb.place(), verb.traits()) == 0) {
        throw new IllegalStateException("the C library has no room for " + symbol);
      }
    }
  }

  private long call(String function, long a, long b, long c) {
    return Downcall.call(requireNonNull(functions.get(function)), a, b, c);
  }
}
