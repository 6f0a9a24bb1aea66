package dev.argand.plugin.vector.gemm;

import dev.argand.plugin.vector.codegen.Species;

/** The sizes of the micro-kernel that HotSpot keeps in registers, and which of them is fastest. */
public final class RegisterBlock {
  private static final int MOST_ROWS = 6;
  private static final int MOST_VECTORS = 8;

  /** With 32 registers: a block for 16 or 32 rows, or for few columns. */
  private static final int TALL = 8;

  /** By the rows in a block: the kernel's speed, in proportion. */
  private static final int[] SPEED = {0, 4, 7, 9, 10, 10, 12, 0, 11};

  private RegisterBlock() {}

  /** The block that does these rows soonest; the last block is filled up with repeats. */
  public static int rowsFor(int rows, int columns, Species species) {
    int best = 1;
    for (int block = 2; block <= MOST_ROWS; block++) {
      best = time(rows, block) < time(rows, best) ? block : best;
    }
    // With up to three vectors of columns, only more rows can fill the registers.
    double allowance = columns <= 3 * species.lanes() ? 1.15 : 1;
    return species.bytes() == 64 && time(rows, TALL) < allowance * time(rows, best) ? TALL : best;
  }

  /** The vectors in a block, for a product with so many vectors of columns. */
  static int vectors(int block, int columns, Species species) {
    if (block == 1) {
      // A single row leaves registers for more, in equal groups.
      return Math.ceilDiv(columns, Math.ceilDiv(columns, MOST_VECTORS));
    }
    if (block == TALL) {
      return columns <= 3 ? columns : 2;
    }
    return Math.min(Math.min(columns, 4), species.bytes() == 64 ? 4 : Math.max(2, 10 / block));
  }

  /** The depths in a step. With one, HotSpot unrolls by itself and spills; many compile slowly. */
  static int unroll(int block) {
    return block < 6 ? 4 : 2;
  }

  private static double time(int rows, int block) {
    return (double) Math.ceilDiv(rows, block) * block / SPEED[block];
  }
}
