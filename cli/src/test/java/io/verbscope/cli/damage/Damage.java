package io.verbscope.cli.damage;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** What disks, copies and careless programs do to bytes and numbers. */
public final class Damage {
  private static final int LONGEST_RUN = 600;
  private static final int HEAD_BYTES = 300;

  private Damage() {}

  /** A copy that is cut short, or changed in one place. */
  public static byte[] to(byte[] sound, SplittableRandom random) {
    if (random.nextInt(5) == 0) {
      return Arrays.copyOf(sound, random.nextInt(sound.length));
    }
    return within(sound, random);
  }

  /** A copy that is cut short, or has one bit flipped, or a run of noise. */
  static byte[] withoutPattern(byte[] sound, SplittableRandom random) {
    byte[] bytes = sound.clone();
    int at = anyPlace(bytes, random);
    switch (random.nextInt(4)) {
      case 0 -> bytes = Arrays.copyOf(sound, at);
      case 1 -> putNoise(bytes, at, random);
      default -> flipABit(bytes, at, random);
    }
    return bytes;
  }

  /** A copy of the same length that is changed in one place, often in its header. */
  public static byte[] within(byte[] sound, SplittableRandom random) {
    byte[] bytes = sound.clone();
    int at = anyPlace(bytes, random);
    switch (random.nextInt(8)) {
      case 0 -> Arrays.fill(bytes, at, endOfRun(bytes, at, random), (byte) random.nextInt(-1, 1));
      case 1 -> putNoise(bytes, at, random);
      case 2, 3 -> putNumber(bytes, at, random);
      default -> flipABit(bytes, at, random);
    }
    return bytes;
  }

  /** Small, or near a power of two, or anything. */
  public static long oddNumber(SplittableRandom random) {
    return switch (random.nextInt(6)) {
      case 0 -> oneOf(random, 0L, -1L, Long.MAX_VALUE, Long.MIN_VALUE);
      case 1 -> random.nextInt(-2, 25);
      case 2 -> (1L << oneOf(random, 8, 16, 24, 31, 32, 62, 63)) + random.nextInt(-1, 2);
      case 3 -> (1L << random.nextInt(Long.SIZE)) * oneOf(random, 1, -1);
      case 4 -> random.nextLong() >> random.nextInt(Long.SIZE);
      default -> 0;
    };
  }

  public static <T> T oneOf(SplittableRandom random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @SafeVarargs
  static <T> T oneOf(SplittableRandom random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static int anyPlace(byte[] bytes, SplittableRandom random) {
    boolean inHead = random.nextInt(4) == 0;
    return random.nextInt(inHead ? Math.min(HEAD_BYTES, bytes.length) : bytes.length);
  }

  private static int endOfRun(byte[] bytes, int at, SplittableRandom random) {
    return Math.min(bytes.length, at + 1 + random.nextInt(LONGEST_RUN));
  }

  private static void flipABit(byte[] bytes, int at, SplittableRandom random) {
    bytes[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
  }

  private static void putNoise(byte[] bytes, int at, SplittableRandom random) {
    for (int i = endOfRun(bytes, at, random) - 1; i >= at; i--) {
      bytes[i] = (byte) random.nextInt();
    }
  }

  private static void putNumber(byte[] bytes, int near, SplittableRandom random) {
    int width = oneOf(random, 2, 4, 8);
    int at = near & -Math.min(width, Integer.BYTES);
    long number = oddNumber(random);
    boolean bigEndian = random.nextBoolean();
    for (int i = 0; i < width && at + i < bytes.length; i++) {
      bytes[at + i] = (byte) (number >>> (Byte.SIZE * (bigEndian ? width - 1 - i : i)));
    }
  }
}
