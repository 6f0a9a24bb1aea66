package dev.argand.plugin.vector.gemm;

import static dev.argand.compiler.loop.Product.Role.BATCH;
import static dev.argand.compiler.loop.Product.Role.K;
import static dev.argand.compiler.loop.Product.Role.M;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Pack;
import dev.argand.compiler.loop.Product;
import java.util.stream.IntStream;

/**
 * The M rows of a product, in whole blocks of the size that the micro-kernel takes.
 *
 * <p>A packed factor repeats its last row to fill the last block. In a factor that is read where it
 * lies, that block steps back until it fits. The rows that it then has in common with the block
 * before are sent to the result's last row, whose own sums are stored after them.
 *
 * @param left where the left factor starts
 * @param strides its strides within a block
 * @param batches its offset for each separate product
 * @param runs its offset for each run of evenly spaced depths; a tile that is not full leaves gaps
 * @param pairs for each row, its offset in the left factor and then in the result
 */
@SuppressWarnings("ArrayRecordComponent") // Kernels read the arrays, and no blocks are compared.
record RowBlocks(Access left, Product.Strides strides, int[] batches, int[] runs, int[] pairs) {
  /** {@code results} has the offset of each row in the result. */
  static RowBlocks of(Product product, Product.Gemm form, int[] results) {
    return form.packed()
        .map(buffer -> packed(product, buffer, form.block(), results))
        .orElseGet(() -> inPlace(product, form.block(), results));
  }

  private static RowBlocks packed(Product product, Buffer buffer, int block, int[] results) {
    int blocks = Math.ceilDiv(results.length, block);
    int panel = Pack.panel(product.right().size() * product.count(K), block);
    int[] pairs = new int[2 * blocks * block];
    for (int row = 0; row < blocks * block; row++) {
      pairs[2 * row] = row / block * panel + row % block;
      pairs[2 * row + 1] = results[Math.min(row, results.length - 1)];
    }
    return new RowBlocks(
        new Access(buffer, 0),
        new Product.Strides(1, block),
        IntStream.range(0, product.count(BATCH)).map(batch -> batch * blocks * panel).toArray(),
        new int[] {0},
        pairs);
  }

  private static RowBlocks inPlace(Product product, int block, int[] results) {
    Access left = product.left().getFirst();
    Axes depths = product.leftAxes(K);
    Axes.Axis run = depths.list().isEmpty() ? new Axes.Axis(1, 1) : depths.list().getLast();
    Product.Strides strides =
        new Product.Strides(product.leftAxes(M).list().getFirst().stride(0), run.stride(0));
    int filled = Math.ceilDiv(results.length, block) * block;
    int lastBlock = filled - block;
    int[] pairs = new int[2 * filled];
    for (int row = 0; row < filled; row++) {
      int source = row < lastBlock ? row : row - (filled - results.length);
      boolean repeats = row >= lastBlock && source < lastBlock;
      pairs[2 * row] = source * strides.row();
      pairs[2 * row + 1] = results[repeats ? results.length - 1 : source];
    }
    return new RowBlocks(
        left, strides, product.offsets(BATCH, left), depths.without(run).offsets(0), pairs);
  }
}
