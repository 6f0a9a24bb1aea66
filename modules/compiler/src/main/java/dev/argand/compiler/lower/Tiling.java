package dev.argand.compiler.lower;

/**
 * How a batch is cut. It fixes the order of all sums, so it never depends on the threads.
 *
 * @param tile the samples that go through the graph together
 * @param slots the copies of each sum over the batch; tile t adds to copy t modulo this
 * @param single whether each slot has just one tile
 * @param divided whether even two threads would have to divide the tile's statements
 */
public record Tiling(int tile, int slots, boolean single, boolean divided) {}
