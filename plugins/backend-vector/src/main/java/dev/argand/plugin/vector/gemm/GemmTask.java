package dev.argand.plugin.vector.gemm;

import static dev.argand.compiler.loop.Product.Role.BATCH;
import static dev.argand.compiler.loop.Product.Role.K;
import static dev.argand.compiler.loop.Product.Role.M;
import static dev.argand.compiler.loop.Product.Role.N;

import com.google.common.primitives.Ints;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Pack;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.plugin.vector.codegen.Kernel;
import dev.argand.plugin.vector.codegen.KernelCache;
import dev.argand.plugin.vector.codegen.Species;
import dev.argand.plugin.vector.loop.BlockGrid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A matrix product C[M, N] = A[M, K] · B[K, N], as loops around one micro-kernel.
 *
 * <pre>
 * for each separate product
 *   for each NC groups of columns      B's block stays in the second-level cache
 *     for each MC rows                 and so does A's
 *       for each KC steps along K      the first pass sets C, and the later ones add to it
 *         for each MR rows             their panel stays in the first-level cache
 *           micro-kernel: those rows by one group of vectors at a time, in registers
 * </pre>
 *
 * <p>A is {@linkplain Pack packed} beforehand, or is a plain matrix. B and C are used where they
 * lie, through tables of offsets, so a convolution's taps need no copy. The planes of a complex
 * operand are stacked along M or K. There is no special code for edges: {@link RowBlocks} and
 * {@link ColumnGroups} fill the last block and group with repeats.
 */
public final class GemmTask implements Task {
  /**
   * One call of the micro-kernel along K.
   *
   * @param depth the first depth
   * @param left that depth's offset in A
   */
  private record Pass(Kernel kernel, int depth, int left, int steps) {}

  private final Access left;
  private final Access right;
  private final Access result;
  private final int[] leftBatches;
  private final int[] rightBatches;
  private final int[] resultBatches;

  /** M, rounded up to whole blocks of {@link #mr} rows. */
  private final int m;

  private final int mr;
  private final BlockGrid grid;
  private final BlockGrid.Rectangles rectangles = this::multiply;

  /** The micro-kernel's tables: B's offset at each depth; the rows' pairs, then the columns'. */
  private final int[] depthOffsets;

  private final int[] rowsThenColumns;

  private final CacheBlocks blocks;
  private final CacheBlocks wideBlocks;
  private final Pass[] passes;

  public GemmTask(Product product, Product.Gemm form, Species species) {
    RowBlocks rows = RowBlocks.of(product, form, stacked(product, M, product.result()));
    left = rows.left();
    leftBatches = rows.batches();
    right = product.right().getFirst();
    result = product.result().getFirst();
    rightBatches = product.offsets(BATCH, right);
    resultBatches = product.offsets(BATCH, result);
    mr = form.block();

    int vectors =
        RegisterBlock.vectors(mr, Math.ceilDiv(product.count(N), species.lanes()), species);
    int[] columns =
        ColumnGroups.offsets(
            Axes.of(product.space(), product.axes(N), List.of(right, result)),
            species.lanes(),
            vectors);
    depthOffsets = stacked(product, K, product.right());
    rowsThenColumns = Ints.concat(rows.pairs(), columns);
    m = rows.pairs().length / 2;
    int groups = columns.length / (2 * vectors);
    grid =
        new BlockGrid(
            rightBatches.length,
            m / mr,
            groups,
            m > product.count(N) ? BlockGrid.Lines.ROWS : BlockGrid.Lines.COLUMNS);

    int run = depthOffsets.length / rows.runs().length;
    int unroll = RegisterBlock.unroll(mr);
    MicroKernelSpec first =
        new MicroKernelSpec(
            species,
            mr,
            vectors,
            rows.strides(),
            areAdjacent(columns, vectors, species.lanes()),
            run % unroll,
            run < unroll ? 0 : unroll,
            product.accumulates());
    passes = passes(first, rows.runs(), run);
    blocks = CacheBlocks.of(first, depthOffsets.length, groups);
    wideBlocks = new CacheBlocks(blocks.mc(), PlainGemm.groupsAtOnce(first));
  }

  /** Cuts runs of depths into passes. Those that no step takes lead the first pass of their run. */
  private static Pass[] passes(MicroKernelSpec first, int[] runs, int length) {
    int steps = first.unroll() == 0 ? 0 : length / first.unroll();
    int most = Math.ceilDiv(steps, CacheBlocks.passes(length));
    List<Pass> passes = new ArrayList<>();
    for (int run = 0; run < runs.length; run++) {
      for (int done = 0; done < length; ) {
        MicroKernelSpec spec =
            passes.isEmpty() ? first : first.adding(done == 0 ? first.lead() : 0);
        int count = steps == 0 ? 0 : Math.min(most, (length - done) / first.unroll());
        int left = runs[run] + done * first.left().depth();
        passes.add(new Pass(KernelCache.of(spec), run * length + done, left, count));
        done += spec.lead() + count * spec.unroll();
      }
    }
    return passes.toArray(Pass[]::new);
  }

  /** Whether, within each group, every vector follows the one before in both B and C. */
  private static boolean areAdjacent(int[] columns, int vectors, int lanes) {
    return IntStream.range(0, columns.length)
        .allMatch(at -> at / 2 % vectors == 0 || columns[at] == columns[at - 2] + lanes);
  }

  /** The offsets along a role's axes in each plane in turn, from the first plane's start. */
  private static int[] stacked(Product product, Product.Role role, List<Access> planes) {
    int[] offsets = product.offsets(role, planes.getFirst());
    return planes.stream()
        .flatMapToInt(plane ->
            Arrays.stream(offsets)
                .map(offset -> offset + plane.address() - planes.getFirst().address()))
        .toArray();
  }

  @Override
  public List<String> kernels() {
    return Kernel.names(Stream.of(passes).map(Pass::kernel));
  }

  @Override
  public int grains() {
    return grid.blocks();
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    grid.run(rectangles, memory, partition, partitions);
  }

  private void multiply(
      WorkerMemory memory, int batch, int blockFrom, int blockTo, int groupFrom, int groupTo) {
    // The plain form is faster the more columns it is given.
    CacheBlocks sizes = passes[0].kernel.isGenerated() ? blocks : wideBlocks;
    for (int group = groupFrom; group < groupTo; group += sizes.nc()) {
      multiply(
          memory,
          sizes,
          batch,
          blockFrom * mr,
          blockTo * mr,
          group,
          Math.min(groupTo, group + sizes.nc()));
    }
  }

  private void multiply(
      WorkerMemory memory,
      CacheBlocks blocks,
      int batch,
      int rowFrom,
      int rowTo,
      int groupFrom,
      int groupTo) {
    Object a = memory.plane(left.buffer().region()).array();
    Object b = memory.plane(right.buffer().region()).array();
    Object c = memory.plane(result.buffer().region()).array();

    int[] call = memory.integers(MicroKernelSpec.PAIRS + 1);
    int origin = memory.address(left) + leftBatches[batch];
    call[MicroKernelSpec.RIGHT] = memory.address(right) + rightBatches[batch];
    call[MicroKernelSpec.RESULT] = memory.address(result) + resultBatches[batch];
    call[MicroKernelSpec.PAIRS] = 2 * m;
    call[MicroKernelSpec.GROUP_FROM] = groupFrom;
    call[MicroKernelSpec.GROUP_TO] = groupTo;
    for (int row = rowFrom; row < rowTo; row += blocks.mc()) {
      call[MicroKernelSpec.ROW_FROM] = row;
      call[MicroKernelSpec.ROW_TO] = Math.min(rowTo, row + blocks.mc());
      for (Pass pass : passes) {
        call[MicroKernelSpec.LEFT] = origin + pass.left;
        call[MicroKernelSpec.DEPTH] = pass.depth;
        call[MicroKernelSpec.STEPS] = pass.steps;
        pass.kernel.run(a, b, c, c, depthOffsets, rowsThenColumns, call);
      }
    }
  }
}
