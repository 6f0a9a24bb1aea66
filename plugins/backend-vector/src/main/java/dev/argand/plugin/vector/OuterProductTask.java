package dev.argand.plugin.vector;

import static dev.argand.compiler.loop.Product.Role.BATCH;
import static dev.argand.compiler.loop.Product.Role.COLUMN;
import static dev.argand.compiler.loop.Product.Role.DEPTH;
import static dev.argand.compiler.loop.Product.Role.ROW;

import com.google.common.primitives.Ints;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Memory;
import dev.argand.compiler.loop.Pack;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Task;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Runs a product on the matrix kernel. Every offset comes from a table, so a convolution's taps
 * need no copy, and what is left over at an edge is covered by repeating a row or a vector.
 */
final class OuterProductTask implements Task {
  /** The columns of one depth block should stay in the first-level cache. */
  private static final int COLUMN_BYTES = 32 << 10;

  /** A block of each factor should stay in the second. */
  private static final int BLOCK_BYTES = 128 << 10;

  private final Access right;
  private final Access result;
  private final Buffer packed;
  private final int block;
  private final int vectors;
  private final int[] depths;
  private final int[] rows;
  private final int[] places;
  private final int groups;
  private final int groupStep;
  private final int groupBlock;
  private final int[] rightBatches;
  private final int[] resultBatches;
  private final int panel;
  private final int lead;
  private final int unroll;
  private final int steps;
  private final int stepsPerPass;
  private final int rowStep;
  private final Kernel first;
  private final Kernel later;

  OuterProductTask(Product product, Product.Outer form, Species species) {
    right = product.right().getFirst();
    result = product.result().getFirst();
    packed = form.packed();
    block = form.block();
    depths = stacked(product, DEPTH, product.right());
    int[] realRows = stacked(product, ROW, product.result());
    rows =
        IntStream.range(0, Math.ceilDiv(realRows.length, block) * block)
            .map(row -> realRows[Math.min(row, realRows.length - 1)])
            .toArray();
    rightBatches = product.offsets(BATCH, right);
    resultBatches = product.offsets(BATCH, result);
    vectors =
        Math.min(
            OuterShape.vectors(block, species),
            Math.ceilDiv(product.count(COLUMN), species.lanes()));
    int[] columns =
        columns(
            Axes.of(product.space(), product.axes(COLUMN), List.of(right, result)),
            species.lanes(),
            vectors);
    panel = Pack.panel(depths.length, block);
    unroll = OuterShape.unroll(block);
    lead = depths.length % unroll;
    steps = (depths.length - lead) / unroll;
    int passes = Math.ceilDiv(depths.length, COLUMN_BYTES / (vectors * species.bytes()));
    stepsPerPass = Math.max(1, Math.ceilDiv(steps, passes));
    rowStep = Math.max(1, BLOCK_BYTES / (panel / passes * species.precision().bytes())) * block;
    places = Ints.concat(rows, columns);
    groups = columns.length / (2 * vectors);
    int groupBytes = vectors * species.bytes();
    groupBlock = evenly(groups, Math.max(4, BLOCK_BYTES / groupBytes / depths.length));
    groupStep = evenly(groupBlock, 3 * COLUMN_BYTES / 4 / groupBytes / depths.length);
    boolean adjacent =
        IntStream.range(0, columns.length)
            .allMatch(
                at -> at / 2 % vectors == 0 || columns[at] == columns[at - 2] + species.lanes());
    first =
        Kernels.of(
            new OuterRecipe(
                species,
                block,
                vectors,
                adjacent,
                lead,
                steps == 0 ? 0 : unroll,
                product.accumulates()));
    later =
        stepsPerPass >= steps
            ? first
            : Kernels.of(new OuterRecipe(species, block, vectors, adjacent, 0, unroll, true));
  }

  /** The length of the fewest equal pieces that are no longer than {@code most}, or than 1. */
  private static int evenly(int count, int most) {
    return Math.ceilDiv(count, Math.ceilDiv(count, Math.max(1, most)));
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

  /** Each vector's offset in the right factor and in the result, in whole groups. */
  private static int[] columns(Axes axes, int lanes, int group) {
    Axes.Axis run = axes.list().getLast();
    int[] rights = axes.without(run).offsets(0);
    int[] results = axes.without(run).offsets(1);
    int[] pairs = new int[2 * (rights.length * (run.size() / lanes + 2) + group)];
    int count = 0;
    for (int line = 0; line < rights.length; line++) {
      for (int start = 0; start < run.size(); start += lanes) {
        // The last vector steps back to fit, and must share a group with the one that it overlaps.
        if (start + lanes < run.size()
            && start + 2 * lanes > run.size()
            && count % group == group - 1) {
          System.arraycopy(pairs, 2 * count - 2, pairs, 2 * count++, 2);
        }
        pairs[2 * count] = rights[line] + Math.min(start, run.size() - lanes);
        pairs[2 * count++ + 1] = results[line] + Math.min(start, run.size() - lanes);
      }
    }
    while (count % group != 0) {
      System.arraycopy(pairs, 2 * count - 2, pairs, 2 * count++, 2);
    }
    return Arrays.copyOf(pairs, 2 * count);
  }

  @Override
  public void run(Memory memory, int share, int shares) {

    int blocks = rows.length / block;
    boolean byRows = blocks > groups;
    int items = byRows ? blocks : groups;
    int from = Task.start(rightBatches.length * items, share, shares);
    int to = Task.start(rightBatches.length * items, share + 1, shares);
    for (int batch = from / items; batch * items < to; batch++) {
      int start = Math.max(0, from - batch * items);
      int end = Math.min(items, to - batch * items);
      int groupTo = byRows ? groups : end;
      for (int group = byRows ? 0 : start; group < groupTo; group += groupBlock) {
        multiply(
            memory,
            batch,
            byRows ? start * block : 0,
            byRows ? end * block : rows.length,
            group,
            Math.min(groupTo, group + groupBlock));
      }
    }
  }

  private void multiply(
      Memory memory, int batch, int rowFrom, int rowTo, int groupFrom, int groupTo) {
    int[] call = memory.integers(OuterRecipe.PAIRS + 1);
    Object a = memory.plane(packed.region()).array();
    Object b = memory.plane(right.buffer().region()).array();
    Object c = memory.plane(result.buffer().region()).array();
    call[OuterRecipe.RIGHT] = memory.address(right) + rightBatches[batch];
    call[OuterRecipe.RESULT] = memory.address(result) + resultBatches[batch];
    call[OuterRecipe.PAIRS] = rows.length;

    call[OuterRecipe.PACKED_BLOCK] = panel;
    for (int row = rowFrom; row < rowTo; row += rowStep) {
      call[OuterRecipe.PACKED] = packed.address() + (batch * rows.length + row) / block * panel;
      call[OuterRecipe.ROW_FROM] = row;
      call[OuterRecipe.ROW_TO] = Math.min(rowTo, row + rowStep);
      for (int step = 0; step < Math.max(1, steps); step += stepsPerPass) {
        call[OuterRecipe.DEPTH] = lead + step * unroll;
        call[OuterRecipe.STEPS] = Math.min(stepsPerPass, steps - step);
        Kernel kernel = step == 0 ? first : later;
        for (int group = groupFrom; group < groupTo; group += groupStep) {
          call[OuterRecipe.GROUP_FROM] = group;
          call[OuterRecipe.GROUP_TO] = Math.min(groupTo, group + groupStep);
          kernel.run(a, b, c, c, depths, places, call);
        }
      }
    }
  }
}
