package io.verbscope.verbs;

/** Converts between enums and their values in C. */
final class Constants {
  private Constants() {}

  static <T extends NativeConstant> T of(T[] constants, int value) {
    for (T constant : constants) {
      if (constant.value() == value) {
        return constant;
      }
    }
    String type = constants.getClass().getComponentType().getSimpleName();
    throw new IllegalStateException("libibverbs gave the unknown " + type + " " + value);
  }

  static int maskOf(Iterable<? extends NativeConstant> bits) {
    int mask = 0;
    for (NativeConstant bit : bits) {
      mask |= bit.value();
    }
    return mask;
  }

  /** Refuses what C would silently cut down to the field's width. */
  static int inRange(String name, int value, int min, int max) {
    if (value < min || value > max) {
      throw new IllegalArgumentException(
          name + " must be from " + min + " to " + max + ", not " + value);
    }
    return value;
  }
}
