package dev.argand.plugin.vector;

import java.util.stream.IntStream;

/** The sizes of the matrix kernel that HotSpot keeps in registers, and which of them is fastest. */
final class OuterShape {
  private static final int MOST_ROWS = Integer.getInteger("most", 6);

  /** By the rows in a block: the kernel's speed, in proportion. */
  private static final int[] SPEED = {0, 4, 7, 9, 10, 10, 11};

  private OuterShape() {}

  /** The block that does these rows soonest; the last block is filled up with repeats. */
  static int rowsFor(int rows, int depth) {
    int best = 1;
    for (int block = 2; block <= MOST_ROWS; block++) {
      // Twelve sums spill unless a step has several depths.
      boolean fits = block < 6 || unroll(block, depth) > 1;
      best = fits && time(rows, block) < time(rows, best) ? block : best;
    }
    return best;
  }

  static int vectors(int block, Species species) {
    return Math.min(4, species.bytes() == 64 ? 24 / block : Math.max(2, 10 / block));
  }

  static int unroll(int block, int depth) {
    return (block < 6 ? IntStream.of(4, 3, 2) : IntStream.of(2, 3))
        .filter(step -> depth % step == 0)
        .findFirst()
        .orElse(1);
  }

  private static double time(int rows, int block) {
    return (double) Math.ceilDiv(rows, block) * block / SPEED[block];
  }
}
