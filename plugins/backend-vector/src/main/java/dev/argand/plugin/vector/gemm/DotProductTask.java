package dev.argand.plugin.vector.gemm;

import static dev.argand.compiler.loop.Product.Role.BATCH;
import static dev.argand.compiler.loop.Product.Role.K;
import static dev.argand.compiler.loop.Product.Role.M;
import static dev.argand.compiler.loop.Product.Role.N;

import com.google.common.collect.Streams;
import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Axes.Axis;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.plugin.vector.codegen.Kernel;
import dev.argand.plugin.vector.codegen.KernelCache;
import dev.argand.plugin.vector.codegen.Species;
import dev.argand.plugin.vector.loop.BlockGrid;
import dev.argand.plugin.vector.loop.LoopNest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a product whose factors are both contiguous along one axis. If that axis is summed, so are
 * the lanes at the end; otherwise each lane is a product of its own, as in attention.
 */
public final class DotProductTask implements Task {
  /** The rows of the matrix in the scratch room. */
  private static final int ROW_BLOCK = 24;

  /** One block of the depth, with the kernel that suits it. */
  private record Pass(DepthRuns depth, int from, int to, int lanes, Kernel kernel) {}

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

    /** The fewest places whose lines fill whole kernels of so many. */
    private int block(int kernelLines) {
      return kernelLines % planes == 0 ? kernelLines / planes : kernelLines;
    }

    int blocks(int kernelLines) {
      return Math.ceilDiv(places.length, block(kernelLines));
    }

    /** The first place of a block, or else the end. */
    int start(int index, int kernelLines) {
      return Math.min(places.length, index * block(kernelLines));
    }

    /** Sets the starts of some lines in a call; past the end, the last line repeats. */
    void point(int[] call, int at, int count, int first, int shift) {
      for (int index = 0; index < count; index++) {
        call[at + index] = shift + starts[Math.min(first + index, starts.length - 1)];
      }
    }
  }

  private final Product product;
  private final Species species;
  private final Side rows;
  private final Side columns;
  private final int kernelRows;
  private final int kernelColumns;
  private final int matrix;

  /** For each separate product: its offset in both factors and the result, and its lanes. */
  private final int[][] batches;

  private final BlockGrid grid;
  private final BlockGrid.Rectangles rectangles = this::multiplyBlocks;
  private final List<Pass> passes = new ArrayList<>();
  private final Kernel[] byNumbers;
  private final Kernel[] byVectors;

  public DotProductTask(Product product, Species species) {
    this.product = product;
    this.species = species;
    rows = new Side(product, M, product.left());
    columns = new Side(product, N, product.right());
    DotBlock block = DotBlock.fastest(rows.starts.length, columns.starts.length, species);
    kernelRows = block.rows();
    kernelColumns = block.columns();
    matrix = WorkerMemory.firstAligned(species.precision());

    Axes batch =
        Axes.of(
            product.space(),
            product.axes(BATCH),
            List.of(rows.factor, columns.factor, product.result().getFirst()));
    Axes depth = Axes.of(product.space(), product.axes(K), List.of(rows.factor, columns.factor));
    int lanes = species.lanes();
    boolean keepsLanes = endsContiguous(batch, 3);
    if (keepsLanes) {
      batches =
          batches(batch.without(batch.list().getLast()), batch.list().getLast().size(), lanes);
      addPasses(
          new DepthRuns(
              depth.list().isEmpty() ? List.of(new Axis(1, 0, 0)) : depth.list(), 0, block),
          lanes);
    } else {
      batches = batches(batch, 1, lanes);
      Axis lane = endsContiguous(depth, 2) ? depth.list().getLast() : new Axis(1, 1, 1);
      LoopNest nest = LoopNest.of(depth, lane, lanes, _ -> true);
      if (lane.size() >= lanes) {
        addPasses(new DepthRuns(nest.axes(), 0, block), lanes);
      }
      if (lane.size() % lanes > 0) {
        addPasses(
            new DepthRuns(
                new Axes(nest.axes()).without(nest.vectors()).list(),
                lane.size() / lanes * lanes,
                block),
            lane.size() % lanes);
      }
    }
    grid =
        new BlockGrid(
            batches.length,
            rows.blocks(kernelRows),
            columns.blocks(kernelColumns),
            rows.places.length > columns.places.length
                ? BlockGrid.Lines.ROWS
                : BlockGrid.Lines.COLUMNS);
    byNumbers = epilogues(product, species.scalar(), keepsLanes ? 1 : lanes);
    byVectors = keepsLanes ? epilogues(product, species, 1) : byNumbers;
  }

  /** For each term, the kernel that moves it to the result. */
  private static Kernel[] epilogues(Product product, Species species, int summed) {
    Set<Integer> written = new HashSet<>();
    Kernel[] kernels = new Kernel[product.terms().size()];
    for (int index = 0; index < kernels.length; index++) {
      Product.Term term = product.terms().get(index);
      boolean adds = !written.add(term.result()) || product.accumulates();
      kernels[index] = KernelCache.of(new EpilogueSpec(species, summed, adds, term.negated()));
    }
    return kernels;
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

  private void addPasses(DepthRuns depth, int lanes) {
    int from = 0;
    for (int to : depth.blockEnds) {
      passes.add(
          new Pass(
              depth,
              from,
              to,
              lanes,
              KernelCache.of(
                  new DotKernelSpec(
                      species,
                      kernelRows,
                      kernelColumns,
                      !passes.isEmpty(),
                      lanes < species.lanes()))));
      from = to;
    }
  }

  @Override
  public List<String> kernels() {
    return Kernel.names(
        Streams.concat(
            passes.stream().map(Pass::kernel), Stream.of(byVectors), Stream.of(byNumbers)));
  }

  @Override
  public double slowness() {
    return 2;
  }

  @Override
  public int grains() {
    return grid.blocks();
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    grid.run(rectangles, memory, partition, partitions);
  }

  private void multiplyBlocks(
      WorkerMemory memory, int batch, int rowFrom, int rowTo, int columnFrom, int columnTo) {
    multiply(
        memory,
        batches[batch],
        rows.start(rowFrom, kernelRows),
        rows.start(rowTo, kernelRows),
        columns.start(columnFrom, kernelColumns),
        columns.start(columnTo, kernelColumns));
  }

  private void multiply(
      WorkerMemory memory, int[] batch, int rowFrom, int rowTo, int columnFrom, int columnTo) {
    int columnBlock = DotKernelSpec.PITCH / species.lanes();
    for (int row = rowFrom * rows.planes; row < rowTo * rows.planes; row += ROW_BLOCK) {
      int rowEnd = Math.min(rowTo * rows.planes, row + ROW_BLOCK);
      for (int column = columnFrom * columns.planes;
          column < columnTo * columns.planes;
          column += columnBlock) {
        int columnEnd = Math.min(columnTo * columns.planes, column + columnBlock);
        for (int pass = 0; pass < passes.size(); pass++) {
          sweep(memory, passes.get(pass), batch, row, rowEnd, column, columnEnd);
        }
        runEpilogue(memory, batch, row, rowEnd, column, columnEnd);
      }
    }
  }

  /** Sums a block of rows times a block of columns into the matrix in the scratch room. */
  private void sweep(
      WorkerMemory memory,
      Pass pass,
      int[] batch,
      int rowFrom,
      int rowTo,
      int columnFrom,
      int columnTo) {
    Object left = memory.plane(rows.factor.buffer().region()).array();
    Object right = memory.plane(columns.factor.buffer().region()).array();
    Object scratch = memory.scratch().array();
    int[] call = memory.integers(DotKernelSpec.STARTS + kernelRows + kernelColumns);
    call[DotKernelSpec.LEFT_STEP] = pass.depth.leftStep;
    call[DotKernelSpec.RIGHT_STEP] = pass.depth.rightStep;
    call[DotKernelSpec.LANES] = pass.lanes;
    call[DotKernelSpec.RUN_FROM] = pass.from;
    call[DotKernelSpec.RUN_TO] = pass.to;
    for (int column = columnFrom; column < columnTo; column += kernelColumns) {
      columns.point(call, DotKernelSpec.STARTS + kernelRows, kernelColumns, column, batch[1]);
      for (int row = rowFrom; row < rowTo; row += kernelRows) {
        rows.point(call, DotKernelSpec.STARTS, kernelRows, row, batch[0]);
        call[DotKernelSpec.ENTRY] =
            matrix
                + (row - rowFrom) * DotKernelSpec.PITCH
                + (column - columnFrom) * species.lanes();
        pass.kernel.run(left, right, right, scratch, pass.depth.table, pass.depth.table, call);
      }
    }
  }

  /** Moves the matrix to the result, each pair of planes with its own sign and result plane. */
  private void runEpilogue(
      WorkerMemory memory, int[] batch, int rowFrom, int rowTo, int columnFrom, int columnTo) {
    Object target = memory.plane(product.result().getFirst().buffer().region()).array();
    int[] call = memory.integers(EpilogueSpec.ORIGIN + 1);
    call[EpilogueSpec.ENTRY_STEP] = columns.planes * species.lanes();
    call[EpilogueSpec.COLUMN_FROM] = columnFrom / columns.planes;
    call[EpilogueSpec.COLUMN_TO] = columnTo / columns.planes;
    boolean whole = batch[3] == species.lanes();
    Kernel[] epilogues = whole ? byVectors : byNumbers;
    for (int index = 0; index < epilogues.length; index++) {
      Product.Term term = product.terms().get(index);
      int origin = memory.address(product.result().get(term.result())) + batch[2];
      for (int row = rowFrom + term.left(), line = rowFrom / rows.planes;
          row < rowTo;
          row += rows.planes, line++) {
        for (int lane = 0; lane < (whole ? 1 : batch[3]); lane++) {
          call[EpilogueSpec.ENTRY] =
              matrix
                  + (row - rowFrom) * DotKernelSpec.PITCH
                  + term.right() * species.lanes()
                  + lane;
          call[EpilogueSpec.ORIGIN] = origin + rows.places[line] + lane;
          epilogues[index].run(
              target,
              target,
              target,
              memory.scratch().array(),
              columns.places,
              columns.places,
              call);
        }
      }
    }
  }
}
