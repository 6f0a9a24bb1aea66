package dev.argand.plugin.vector.gemm;

import dev.argand.plugin.vector.codegen.Species;
import java.util.List;

/** The rows and columns whose inner products {@link DotKernelSpec} keeps in registers. */
record DotBlock(int rows, int columns) {
  /** Each divides the matrix in the scratch room. */
  private static final List<DotBlock> NARROW = List.of(new DotBlock(4, 3), new DotBlock(3, 4));

  private static final List<DotBlock> WIDE =
      List.of(new DotBlock(3, 4), new DotBlock(4, 3), new DotBlock(6, 4), new DotBlock(4, 6));

  /** The vectors of all columns together that stay in the first-level cache while rows pass. */
  private static final int CACHED_VECTORS = 384;

  /**
   * The block that does so many rows and columns soonest; the last is filled up with repeats. A tie
   * goes to the later in the list, so that fewer rows pass by the cached columns.
   */
  static DotBlock fastest(int rows, int columns, Species species) {
    DotBlock best = new DotBlock(1, 1);
    for (DotBlock size : species.bytes() == 64 ? WIDE : NARROW) {
      DotBlock block = new DotBlock(Math.min(rows, size.rows), Math.min(columns, size.columns));
      best = block.time(rows, columns) <= best.time(rows, columns) ? block : best;
    }
    return best;
  }

  /** The vectors of each row and column in one pass. */
  int depthInCache() {
    return CACHED_VECTORS / Math.max(3, columns);
  }

  private long time(int allRows, int allColumns) {
    long blocks = (long) Math.ceilDiv(allRows, rows) * Math.ceilDiv(allColumns, columns);
    return blocks * (rows * columns + rows + columns);
  }
}
