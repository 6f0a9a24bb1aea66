package dev.argand.compiler.lower;

/**
 * How a batch is shared out.
 *
 * @param tile the samples that go through the graph together
 * @param workers the workers that each take their own tiles
 * @param partitions the threads that share each large statement outside those workers
 * @param single whether each worker has just one tile
 */
public record Tiling(int tile, int workers, int partitions, boolean single) {}
