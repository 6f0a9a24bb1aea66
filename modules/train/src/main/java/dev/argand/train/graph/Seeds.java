package dev.argand.train.graph;

import java.util.SplittableRandom;

/** Derives each random choice from the seed and its place in the run, so none needs saving. */
public final class Seeds {
  public static final int SPLIT = 1;
  public static final int POOLS = 2;
  public static final int POOL_ORDER = 3;
  public static final int ROW_ORDER = 4;
  public static final int NOISE = 5;
  public static final int GENERATED = 6;

  private Seeds() {}

  public static long of(long seed, long purpose, long index) {
    return mix(mix(mix(seed) + purpose) + index);
  }

  private static long mix(long value) {
    long mixed = (value ^ (value >>> 31)) * 0x9E3779B97F4A7C15L + 1;
    mixed = (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
    return mixed ^ (mixed >>> 32);
  }

  /** Fills the first {@code count} places with 0 … count − 1 in random order. */
  public static void shuffle(int[] order, int count, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    for (int at = 0; at < count; at++) {
      int other = random.nextInt(at + 1);
      order[at] = order[other];
      order[other] = at;
    }
  }
}
