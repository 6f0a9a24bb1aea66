package dev.argand.compiler.lower;

/**
 * How a batch is cut. It fixes the order of all sums, so it never depends on the threads.
 *
 * @param tile the samples that go through the graph together
 * @param layout how they lie in memory
 * @param slots the copies of each sum over the batch; tile t adds to copy t modulo this
 * @param single whether each slot has just one tile
 * @param sharing how likely threads are to divide the statements of one tile
 */
public record Tiling(int tile, Layout layout, int slots, boolean single, Sharing sharing) {
  /** Where the samples of a tile lie in each value. One sample alone counts as apart. */
  public enum Layout {
    /** Innermost, so that they fill the lanes whatever a layer does to the other axes. */
    INTERLEAVED,
    /** One after the other, so that positions or channels have to fill the lanes. */
    APART
  }

  /**
   * Some optimisations keep threads from dividing a statement, and are left out where they will.
   */
  public enum Sharing {
    /** There are tiles for many threads, or there is too little work for two. */
    SELDOM,
    /** Many threads would divide statements, and two would not. */
    WITH_MANY_THREADS,
    /** Even two threads have to. */
    ALWAYS
  }
}
