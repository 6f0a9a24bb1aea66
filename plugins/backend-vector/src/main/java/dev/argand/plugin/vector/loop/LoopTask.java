package dev.argand.plugin.vector.loop;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Axes.Axis;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Steps;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.plugin.vector.codegen.Kernel;
import dev.argand.plugin.vector.codegen.KernelCache;
import dev.argand.plugin.vector.codegen.Species;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a loop: a kernel takes its two innermost axes and this class the rest. A tail is one more
 * vector that ends where the axis does, with the lanes that were done already masked if need be.
 */
public final class LoopTask implements Task {
  private static final int VECTORS_PER_CALL = 512;

  /** What moving a number to or from the second-level cache takes, in operations. */
  private static final double TRAFFIC = 6;

  /** How many times slower a loop is without vectors. */
  private static final double SCALAR = 5;

  private final int streams;
  private final int rowsPerCall;
  private final Access[] starts;
  private final int[] sizes;
  private final int[][] strides;
  private final int[] tailShifts;
  private final int vectorAxis;

  /** The axes that threads divide, as the rows and columns of a grid; −1 where there is none. */
  private final int rowAxis;

  private final int columnAxis;
  private final BlockGrid grid;
  private final BlockGrid.Rectangles rectangles = this::runRectangle;
  private final double slowness;
  private final int tail;
  private final int firstTailLane;
  private final Kernel whole;
  private final Kernel partial;
  private final boolean hasWholeVectors;

  /** Whether one call does all whole vectors and one the tail, as in a step of a recurrence. */
  private final boolean isShort;

  /** The arguments of those two calls, but for the streams that move from run to run. */
  private final int[] wholeCall;

  private final int[] tailCall;
  private final int[] moving;

  public LoopTask(Loop given, Species vector) {
    Loop loop = LaneAxis.inOneVector(given, vector.lanes());
    Steps steps = Steps.of(loop.values());
    List<Access> accesses = Stream.concat(steps.loads().stream(), loop.writes().stream()).toList();
    streams = accesses.size();
    Axes all = Axes.of(loop.space(), accesses);
    Optional<Axis> vectorised = LaneAxis.of(loop, all, vector.lanes());
    Species species = vectorised.isPresent() ? vector : vector.scalar();
    int firstStore = steps.loads().size();
    Axis lane = vectorised.orElseGet(() -> scalarAxis(all, streams));
    Predicate<Axis> mayBeInner =
        axis ->
            species.lanes() == 1
                || IntStream.range(firstStore, accesses.size())
                    .allMatch(store -> lane.stride(store) != 0 || axis.stride(store) == 0);
    LoopNest nest =
        LoopNest.of(all, lane, species.lanes(), mayBeInner)
            .withStoresApart(firstStore, species.lanes(), mayBeInner);

    starts = accesses.toArray(Access[]::new);
    sizes = nest.axes().stream().mapToInt(Axis::size).toArray();
    strides =
        nest.axes().stream()
            .map(axis -> IntStream.range(0, accesses.size()).map(axis::stride).toArray())
            .toArray(int[][]::new);
    rowsPerCall = Math.max(1, VECTORS_PER_CALL / nest.inner().size());
    vectorAxis = nest.axes().indexOf(nest.vectors());
    hasWholeVectors = lane.size() >= species.lanes();
    tail = lane.size() % species.lanes();
    firstTailLane = hasWholeVectors ? species.lanes() - tail : 0;
    tailShifts =
        IntStream.range(0, streams)
            .map(stream -> lane.stride(stream) * Math.max(0, lane.size() - species.lanes()))
            .toArray();
    // A vector that overhangs its row writes its neighbours back, which another thread may own.
    int[] divided = hasWholeVectors ? ParallelAxes.of(loop, nest, firstStore) : new int[0];
    rowAxis = divided.length > 0 ? divided[0] : -1;
    columnAxis = divided.length > 1 ? divided[1] : -1;
    grid =
        new BlockGrid(
            1,
            rowAxis < 0 ? 1 : sizes[rowAxis],
            columnAxis < 0 ? 1 : sizes[columnAxis],
            BlockGrid.Lines.ROWS);
    double traffic = TRAFFIC * (streams + loop.stores().size());
    slowness = vectorised.isEmpty() ? SCALAR : Math.max(1, traffic / loop.cost());

    List<LoopSpec.Stream> movements =
        IntStream.range(0, streams)
            .mapToObj(stream -> movement(accesses.get(stream), stream, nest, species))
            .toList();
    List<LoopSpec.Result> results =
        IntStream.range(0, loop.stores().size())
            .mapToObj(index -> {
              Loop.Store store = loop.stores().get(index);
              return new LoopSpec.Result(
                  steps.results().get(index),
                  store.mode(),
                  steps.loads().stream()
                      .anyMatch(load ->
                          load.buffer().equals(store.target().buffer())
                              && load.offset() == store.target().offset()));
            })
            .toList();
    boolean repeatable =
        hasWholeVectors
            && results.stream()
                .allMatch(result -> result.mode() == Loop.Mode.SET && !result.late());
    partial =
        KernelCache.of(
            new LoopSpec(species, steps.list(), movements, results, tail > 0 && !repeatable));
    whole =
        tail > 0 && hasWholeVectors
            ? KernelCache.of(new LoopSpec(species, steps.list(), movements, results, false))
            : partial;
    isShort = sizes.length == 2 && sizes[0] <= rowsPerCall && sizes[1] <= VECTORS_PER_CALL;
    moving = IntStream.range(0, streams).filter(at -> starts[at].buffer().moves()).toArray();
    wholeCall = shortCall(false);
    tailCall = shortCall(true);
  }

  private int[] shortCall(boolean isTail) {
    int[] call = new int[streams + LoopSpec.SPARE];
    for (int stream = 0; stream < streams; stream++) {
      call[stream] = starts[stream].buffer().moves() ? 0 : starts[stream].address();
    }
    move(call, tailShifts, isTail ? 1 : 0);
    call[streams + LoopSpec.ROWS] = isTail && vectorAxis == 0 ? 1 : sizes[0];
    call[streams + LoopSpec.VECTORS] = isTail && vectorAxis == 1 ? 1 : sizes[1];
    call[streams + LoopSpec.LANE_FROM] = firstTailLane;
    call[streams + LoopSpec.LANE_TO] = firstTailLane + tail;
    return call;
  }

  /** Without vectors, the innermost axis is one that is long and along which the stores run on. */
  private static Axis scalarAxis(Axes all, int streams) {
    return all.list().stream()
        .min(
            Comparator.<Axis>comparingInt(axis -> -Math.min(axis.size(), 8))
                .thenComparingInt(axis -> Math.abs(axis.stride(streams - 1))))
        .orElse(new Axis(1, new int[streams]));
  }

  private static LoopSpec.Stream movement(
      Access access, int stream, LoopNest nest, Species species) {
    int step = nest.inner().stride(stream);
    LoopSpec.Advance advance =
        step == 0
            ? LoopSpec.Advance.NONE
            : step == species.lanes() ? LoopSpec.Advance.ONE_VECTOR : LoopSpec.Advance.BY_TABLE;
    // Whatever advances also moves by row, so that one row and many partition a kernel.
    return new LoopSpec.Stream(
        access.buffer().array(),
        species.lanes() == 1 ? 1 : nest.lane().stride(stream),
        advance,
        step != 0 || nest.rows().stride(stream) != 0);
  }

  @Override
  public List<String> kernels() {
    return Kernel.names(Stream.of(whole, partial));
  }

  @Override
  public double slowness() {
    return slowness;
  }

  @Override
  public int grains() {
    return grid.blocks();
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    if (isShort && partitions == 1) {
      if (hasWholeVectors) {
        callWith(wholeCall, whole, memory);
      }
      if (tail > 0) {
        callWith(tailCall, partial, memory);
      }
      return;
    }
    grid.run(rectangles, memory, partition, partitions);
  }

  /** The tail goes with the last whole vector, which it overlaps. */
  private void runRectangle(
      WorkerMemory memory, int batch, int rowFrom, int rowTo, int columnFrom, int columnTo) {
    if (hasWholeVectors) {
      sweep(memory, rowFrom, rowTo, columnFrom, columnTo, false);
    }
    int end =
        vectorAxis == rowAxis ? rowTo : vectorAxis == columnAxis ? columnTo : sizes[vectorAxis];
    if (tail > 0 && end == sizes[vectorAxis]) {
      sweep(memory, rowFrom, rowTo, columnFrom, columnTo, true);
    }
  }

  private void callWith(int[] prepared, Kernel kernel, WorkerMemory memory) {
    int[] call = memory.integers(2 * streams + LoopSpec.SPARE);
    System.arraycopy(prepared, 0, call, 0, prepared.length);
    for (int stream : moving) {
      call[stream] += memory.address(starts[stream]);
    }
    call(kernel, memory, call);
  }

  private void sweep(
      WorkerMemory memory, int rowFrom, int rowTo, int columnFrom, int columnTo, boolean isTail) {
    int rank = sizes.length;
    int extents = 2 * streams + LoopSpec.SPARE;
    int[] call = memory.integers(extents + 2 * rank);
    int indices = extents + rank;
    for (int stream = 0; stream < streams; stream++) {
      call[stream] = memory.address(starts[stream]);
    }
    for (int axis = 0; axis < rank; axis++) {
      int from = axis == rowAxis ? rowFrom : axis == columnAxis ? columnFrom : 0;
      int to = axis == rowAxis ? rowTo : axis == columnAxis ? columnTo : sizes[axis];
      boolean atTail = isTail && axis == vectorAxis;
      move(call, atTail ? tailShifts : strides[axis], atTail ? 1 : from);
      call[extents + axis] = atTail ? 1 : to - from;
      call[indices + axis] = 0;
    }

    call[streams + LoopSpec.LANE_FROM] = firstTailLane;
    call[streams + LoopSpec.LANE_TO] = firstTailLane + tail;
    Kernel kernel = isTail ? partial : whole;

    while (true) {
      runInner(kernel, memory, call, call[extents + rank - 2], call[extents + rank - 1]);
      int axis = rank - 3;
      for (; axis >= 0 && ++call[indices + axis] == call[extents + axis]; axis--) {
        call[indices + axis] = 0;
        move(call, strides[axis], 1 - call[extents + axis]);
      }
      if (axis < 0) {
        return;
      }
      move(call, strides[axis], 1);
    }
  }

  /** Runs the two innermost axes, in calls short enough to switch to compiled code soon. */
  private void runInner(Kernel kernel, WorkerMemory memory, int[] call, int rows, int vectors) {
    int[] rowStrides = strides[sizes.length - 2];
    int[] steps = strides[sizes.length - 1];
    for (int row = 0; row < rows; row += rowsPerCall) {
      call[streams + LoopSpec.ROWS] = Math.min(rowsPerCall, rows - row);
      move(call, rowStrides, row);
      for (int vector = 0; vector < vectors; vector += VECTORS_PER_CALL) {
        call[streams + LoopSpec.VECTORS] = Math.min(VECTORS_PER_CALL, vectors - vector);
        move(call, steps, vector);
        call(kernel, memory, call);
        move(call, steps, -vector);
      }
      move(call, rowStrides, -row);
    }
  }

  private void call(Kernel kernel, WorkerMemory memory, int[] call) {
    Object scratch = memory.scratch().array();
    int rank = sizes.length;
    kernel.run(
        memory.arrays(), scratch, scratch, scratch, strides[rank - 1], strides[rank - 2], call);
  }

  private static void move(int[] starts, int[] strides, int distance) {
    for (int stream = 0; distance != 0 && stream < strides.length; stream++) {
      starts[stream] += distance * strides[stream];
    }
  }
}
