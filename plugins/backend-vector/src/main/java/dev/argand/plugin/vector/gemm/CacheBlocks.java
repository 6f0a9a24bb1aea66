package dev.argand.plugin.vector.gemm;

import dev.argand.compiler.loop.Pack;

/**
 * How a GEMM is cut so that its operands stay in cache.
 *
 * @param mc the rows whose packed panels stay in the second-level cache
 * @param nc the groups of columns that stay there with them
 */
record CacheBlocks(int mc, int nc) {
  /** The depths of one pass, at which a panel of rows still stays in the first-level cache. */
  private static final int MOST_DEPTHS = 512;

  /** What each factor may take of the second-level cache. */
  private static final int SECOND_LEVEL_BYTES = 128 << 10;

  /** The passes along K for so many depths. */
  static int passes(int k) {
    return Math.ceilDiv(k, MOST_DEPTHS);
  }

  /** For {@code k} depths and that many groups of columns. */
  static CacheBlocks of(MicroKernelSpec kernel, int k, int groups) {
    int groupBytes = kernel.vectors() * kernel.species().bytes();
    int panelBytes =
        Pack.panel(k, kernel.rows()) / passes(k) * kernel.species().precision().bytes();
    int nc = evenly(groups, Math.max(4, SECOND_LEVEL_BYTES / groupBytes / k));
    return new CacheBlocks(Math.max(1, SECOND_LEVEL_BYTES / panelBytes) * kernel.rows(), nc);
  }

  /** The length of the fewest equal pieces that are no longer than {@code most}, or than 1. */
  private static int evenly(int count, int most) {
    return Math.ceilDiv(count, Math.ceilDiv(count, Math.max(1, most)));
  }
}
