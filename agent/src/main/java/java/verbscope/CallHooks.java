package java.verbscope;

import org.jspecify.annotations.Nullable;

/**
 * What rewritten code calls around a call that it makes itself, in the order of these methods. None
 * of them throws. The {@code call} is null if it is not recorded.
 */
public interface CallHooks {
  default @Nullable Object begin() {
    return null;
  }

  default void number(@Nullable Object call, int slot, long argument) {}

  default void reference(@Nullable Object call, int slot, @Nullable Object argument) {}

  /** Returns the call from here on. */
  default @Nullable Object before(@Nullable Object call) {
    return null;
  }

  /** Returns what the target is to get in place of {@code given}. */
  default @Nullable Object passed(@Nullable Object call, int slot, @Nullable Object given) {
    return given;
  }

  /** The result is {@code value} if it is primitive, and otherwise {@code object}. */
  default void returned(@Nullable Object call, long value, @Nullable Object object) {}

  default void threw(@Nullable Object call, Throwable thrown) {}

  /** For a call that no probe records. */
  final class None implements CallHooks {}
}
