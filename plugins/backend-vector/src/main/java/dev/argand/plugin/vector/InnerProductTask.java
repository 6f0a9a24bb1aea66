package dev.argand.plugin.vector;

import static dev.argand.compiler.loop.Product.Role.BATCH;
import static dev.argand.compiler.loop.Product.Role.COLUMN;
import static dev.argand.compiler.loop.Product.Role.DEPTH;
import static dev.argand.compiler.loop.Product.Role.ROW;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Axes.Axis;
import dev.argand.compiler.loop.Memory;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Task;
import dev.argand.core.Plane;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Runs a product whose factors are both contiguous along one axis. If that axis is summed, so are
 * the lanes at the end; otherwise each lane is a product of its own, as in attention.
 */
final class InnerProductTask implements Task {
  /** Rows that are swept together, so that they stay in the second-level cache. */
  private static final int ROW_BLOCK = 24;

  private record Pass(Stretches depth, InnerRecipe recipe, Kernel kernel, int lanes) {}

  /** The rows or the columns: each one's offset in its factor and in the result. */
  private static final class Side {
    final Access factor;
    final int planes;
    final int[] starts;
    final int[] places;

    Side(Product product, Product.Role role, List<Access> planes) {
      factor = planes.getFirst();
      this.planes = planes.size();
      starts =
          Arrays.stream(product.offsets(role, factor))
              .flatMap(offset -> planes.stream().mapToInt(plane -> plane.address() + offset))
              .toArray();
      places = product.offsets(role, product.result().getFirst());
    }
  }

  private final Side rows;
  private final Side columns;
  private final List<Access> result;
  private final boolean accumulates;

  /** By left plane and right plane: the result plane's distance from the first, and the sign. */
  private final int[] termShifts = new int[4];

  private final int[] termSigns = new int[4];

  /** For each separate product: its offset in both factors and the result, and its lanes. */
  private final int[][] batches;

  private final Pass[] passes;

  InnerProductTask(Product product, Species species) {
    rows = new Side(product, ROW, product.left());
    columns = new Side(product, COLUMN, product.right());
    result = product.result();
    accumulates = product.accumulates();
    for (Product.Term term : product.terms()) {
      termShifts[2 * term.left() + term.right()] =
          result.get(term.result()).address() - result.getFirst().address();
      termSigns[2 * term.left() + term.right()] = term.negated() ? -1 : 1;
    }
    Axes batch =
        Axes.of(
            product.space(),
            product.axes(BATCH),
            List.of(rows.factor, columns.factor, result.getFirst()));
    Axes depth =
        Axes.of(product.space(), product.axes(DEPTH), List.of(rows.factor, columns.factor));
    int lanes = species.lanes();
    List<Pass> all = new ArrayList<>();
    if (endsContiguous(batch, 3)) {
      batches =
          batches(batch.without(batch.list().getLast()), batch.list().getLast().size(), lanes);
      all.add(
          pass(
              new Stretches(depth.list().isEmpty() ? List.of(new Axis(1, 0, 0)) : depth.list(), 0),
              species,
              false,
              lanes));
    } else {
      batches = batches(batch, 1, lanes);
      Axis lane = endsContiguous(depth, 2) ? depth.list().getLast() : new Axis(1, 1, 1);
      LoopNest nest = LoopNest.of(depth, lane, lanes, _ -> true);
      if (lane.size() >= lanes) {
        all.add(pass(new Stretches(nest.axes(), 0), species, true, lanes));
      }
      if (lane.size() % lanes > 0) {
        all.add(
            pass(
                new Stretches(
                    new Axes(nest.axes()).without(nest.vectors()).list(),
                    lane.size() / lanes * lanes),
                species,
                true,
                lane.size() % lanes));
      }
    }
    passes = all.toArray(Pass[]::new);
  }

  private static boolean endsContiguous(Axes axes, int accesses) {
    return !axes.list().isEmpty()
        && IntStream.range(0, accesses)
            .allMatch(access -> axes.list().getLast().stride(access) == 1);
  }

  private static int[][] batches(Axes outer, int run, int lanes) {
    List<int[]> batches = new ArrayList<>();
    for (int point = 0; point < outer.count(); point++) {
      for (int start = 0; start < run; start += lanes) {
        batches.add(
            new int[] {
              outer.offset(0, point) + start,
              outer.offset(1, point) + start,
              outer.offset(2, point) + start,
              Math.min(lanes, run - start)
            });
      }
    }
    return batches.toArray(int[][]::new);
  }

  private Pass pass(Stretches depth, Species species, boolean sumsLanes, int lanes) {
    int m = rows.starts.length;
    int n = columns.starts.length;
    boolean tall =
        (long) Math.ceilDiv(m, 4) * Math.ceilDiv(n, 3)
            < (long) Math.ceilDiv(m, 3) * Math.ceilDiv(n, 4);
    InnerRecipe recipe =
        new InnerRecipe(
            species,
            Math.min(m, tall ? 4 : 3),
            Math.min(n, tall ? 3 : 4),
            depth.inStep(),
            sumsLanes,
            lanes < species.lanes());
    return new Pass(depth, recipe, Kernels.of(recipe), lanes);
  }

  @Override
  public void run(Memory memory, int share, int shares) {
    boolean byRows = rows.places.length > columns.places.length;
    int items = byRows ? rows.places.length : columns.places.length;
    int from = Task.start(batches.length * items, share, shares);
    int to = Task.start(batches.length * items, share + 1, shares);
    for (int batch = from / items; batch * items < to; batch++) {
      int start = Math.max(0, from - batch * items);
      int end = Math.min(items, to - batch * items);
      multiply(
          memory,
          batches[batch],
          byRows ? start : 0,
          byRows ? end : rows.places.length,
          byRows ? 0 : start,
          byRows ? columns.places.length : end);
    }
  }

  private void multiply(
      Memory memory, int[] batch, int rowFrom, int rowTo, int columnFrom, int columnTo) {
    Plane target = memory.plane(result.getFirst().buffer().region());
    for (int plane = 0; !accumulates && plane < result.size(); plane++) {
      int origin = memory.address(result.get(plane)) + batch[2];
      for (int row = rowFrom; row < rowTo; row++) {
        for (int column = columnFrom; column < columnTo; column++) {
          target.clear(origin + rows.places[row] + columns.places[column], batch[3]);
        }
      }
    }
    int[] call = memory.integers(InnerRecipe.STARTS + 8);
    for (Pass pass : passes) {
      call[InnerRecipe.LEFT_STEP] = pass.depth.leftStep;
      call[InnerRecipe.RIGHT_STEP] = pass.depth.rightStep;
      call[InnerRecipe.LANES] = pass.lanes;
      call[InnerRecipe.STRETCH_TO] = 0;
      for (int end : pass.depth.blockEnds) {
        call[InnerRecipe.STRETCH_FROM] = call[InnerRecipe.STRETCH_TO];
        call[InnerRecipe.STRETCH_TO] = end;
        for (int row = rowFrom * rows.planes; row < rowTo * rows.planes; row += ROW_BLOCK) {
          sweep(
              memory,
              pass,
              call,
              batch,
              row,
              Math.min(rowTo * rows.planes, row + ROW_BLOCK),
              columnFrom * columns.planes,
              columnTo * columns.planes);
        }
      }
    }
  }

  private void sweep(
      Memory memory,
      Pass pass,
      int[] call,
      int[] batch,
      int rowFrom,
      int rowTo,
      int columnFrom,
      int columnTo) {
    InnerRecipe recipe = pass.recipe;
    Object left = memory.plane(rows.factor.buffer().region()).array();
    Object right = memory.plane(columns.factor.buffer().region()).array();
    Plane scratch = memory.scratch();
    Plane target = memory.plane(result.getFirst().buffer().region());
    int origin = memory.address(result.getFirst()) + batch[2];
    for (int column = columnFrom; column < columnTo; column += recipe.columns()) {
      for (int j = 0; j < recipe.columns(); j++) {
        call[InnerRecipe.STARTS + recipe.rows() + j] =
            batch[1] + columns.starts[Math.min(column + j, columnTo - 1)];
      }
      for (int row = rowFrom; row < rowTo; row += recipe.rows()) {
        for (int i = 0; i < recipe.rows(); i++) {
          call[InnerRecipe.STARTS + i] = batch[0] + rows.starts[Math.min(row + i, rowTo - 1)];
        }
        pass.kernel.run(
            left, right, right, scratch.array(), pass.depth.table, pass.depth.table, call);
        for (int i = row; i < Math.min(rowTo, row + recipe.rows()); i++) {
          for (int j = column; j < Math.min(columnTo, column + recipe.columns()); j++) {
            // There are one or two planes, so this splits an index into its line and its plane.
            int term = 2 * (i & (rows.planes - 1)) + (j & (columns.planes - 1));
            int place =
                origin
                    + termShifts[term]
                    + rows.places[i >> (rows.planes - 1)]
                    + columns.places[j >> (columns.planes - 1)];
            for (int lane = 0, sum = recipe.place(i - row, j - column); lane < batch[3]; lane++) {
              target.set(
                  place + lane,
                  target.get(place + lane) + termSigns[term] * scratch.get(sum + lane));
            }
          }
        }
      }
    }
  }
}
