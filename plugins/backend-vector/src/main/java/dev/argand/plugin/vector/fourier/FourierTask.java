package dev.argand.plugin.vector.fourier;

import static dev.argand.plugin.vector.fourier.ButterflySpec.SOURCE_RE;
import static dev.argand.plugin.vector.fourier.ButterflySpec.TARGET_RE;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Axes;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.FourierStage;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Plane;
import dev.argand.core.graph.Primitive;
import dev.argand.plugin.vector.codegen.Kernel;
import dev.argand.plugin.vector.codegen.KernelCache;
import dev.argand.plugin.vector.codegen.Species;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Transforms a vector's worth of neighbouring lines at a time, by decimation in frequency. The
 * first pass reads the source, the last writes the target, and in between the lines lie in a small
 * block that stays in cache. Tables say which rows each butterfly reads and writes, so undoing the
 * digit reversal and moving the origins cost nothing. The inverse is the forward transform with the
 * real and imaginary planes swapped.
 */
public final class FourierTask implements Task {
  @SuppressWarnings("ArrayRecordComponent") // Kernels read the arrays, and no pass is compared.
  private record Pass(Kernel kernel, int butterflies, int[] from, int[] to, Plane factors) {}

  /** Rows that span this many numbers come from beyond the second-level cache. */
  private static final int FAR = 1 << 18;

  /**
   * Of such rows, so many neighbouring vectors are taken together, which memory delivers faster.
   */
  private static final int WIDE = 4;

  private final FourierStage stage;
  private final Species species;
  private final int length;
  private final List<Access> source;
  private final List<Access> target;
  private final Axes rest;
  private final int neighbours;
  private final int width;
  private final int block;
  private final List<Integer> radices = new ArrayList<>();
  private final Pass[] passes;

  public FourierTask(FourierStage stage, Species widest) {
    this.stage = stage;
    length = stage.length();
    Axes lines = stage.lines();
    Optional<Axes.Axis> beside = FourierStage.neighbours(lines, widest.lanes());
    species = beside.isPresent() ? widest : widest.scalar();
    neighbours = beside.map(Axes.Axis::size).orElse(1);
    long span = (long) length * Math.abs(stage.reads().getFirst().stride(stage.sums().axis()));
    width = species.lanes() * (span >= FAR && neighbours >= 4 * WIDE * species.lanes() ? WIDE : 1);
    rest = beside.map(lines::without).orElse(lines);
    source = stage.sums().sign() < 0 ? stage.reads() : List.copyOf(stage.reads().reversed());
    target = stage.sums().sign() < 0 ? stage.writes() : List.copyOf(stage.writes().reversed());
    block = WorkerMemory.firstAligned(species.precision());
    for (int left = length; left > 1; left /= radices.getLast()) {
      radices.add(radix(left));
    }
    passes = IntStream.range(0, radices.size()).mapToObj(this::pass).toArray(Pass[]::new);
  }

  /** Two passes of 4 are better than one of 8 and one of 2. */
  private static int radix(int length) {
    return IntStream.of(Integer.lowestOneBit(length) == 16 ? 4 : 8, 4, 2, 3, 5, 7)
        .filter(radix -> length % radix == 0)
        .findFirst()
        .orElseThrow();
  }

  private Pass pass(int index) {
    int radix = radices.get(index);
    int span = radices.subList(index, radices.size()).stream().reduce(1, Math::multiplyExact);
    int gap = span / radix;
    boolean isLast = gap == 1;
    Primitive.Fourier sums = stage.sums();
    int[] from = new int[length];
    int[] to = new int[length];
    Plane factors = Plane.zeros(species.precision(), 2 * length);
    for (int slot = 0; slot < length; slot++) {
      int butterfly = slot / radix;
      int leg = slot % radix;
      int row = butterfly / gap * span + leg * gap + butterfly % gap;
      int inBlock = 2 * width * row;
      from[slot] = index == 0 ? offset(source, row + sums.inputOrigin()) : inBlock;
      to[slot] = isLast ? offset(target, frequency(row) + sums.outputOrigin()) : inBlock;
      double angle = -2 * Math.PI * (butterfly % gap * leg) / span;
      factors.set(2 * slot, isLast ? sums.scale() : StrictMath.cos(angle));
      factors.set(2 * slot + 1, StrictMath.sin(angle));
    }
    ButterflySpec.Finish last =
        sums.scale() == 1 ? ButterflySpec.Finish.NOTHING : ButterflySpec.Finish.SCALE;
    Kernel kernel =
        KernelCache.of(
            new ButterflySpec(
                species,
                radix,
                isLast ? last : ButterflySpec.Finish.TWIDDLES,
                width > species.lanes()));
    return new Pass(kernel, length / radix, from, to, factors);
  }

  private int offset(List<Access> planes, int row) {
    return Math.floorMod(row, length) * planes.getFirst().stride(stage.sums().axis());
  }

  /** The frequency that ends up in a row: the row's digits, reversed. */
  private int frequency(int row) {
    int frequency = 0;
    for (int radix : radices.reversed()) {
      frequency = frequency * radix + row % radix;
      row /= radix;
    }
    return frequency;
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    int vectors = Math.ceilDiv(neighbours, width);
    int items = rest.count() * vectors;
    Object room = memory.spare(block + 2 * width * length).plane(Buffer.Region.TILE).array();
    Object[] planes = memory.list();
    int[] call = memory.integers(ButterflySpec.VECTORS + 1);
    call[ButterflySpec.VECTORS] = width / species.lanes();
    for (int item = Task.start(items, partition, partitions),
            end = Task.start(items, partition + 1, partitions);
        item < end;
        item++) {
      // The last vector steps back to fit.
      int lane = Math.min(item % vectors * width, neighbours - width);
      int read = rest.offset(0, item / vectors) + lane;
      int written = rest.offset(1, item / vectors) + lane;
      for (int index = 0; index < passes.length; index++) {
        Pass pass = passes[index];
        boolean isFirst = index == 0;
        boolean isLast = index == passes.length - 1;
        for (int part = 0; part < 2; part++) {
          Access from = source.get(part);
          Access to = target.get(part);
          int inBlock = block + part * width;
          planes[SOURCE_RE + part] = isFirst ? memory.plane(from.buffer()).array() : room;
          planes[TARGET_RE + part] = isLast ? memory.plane(to.buffer()).array() : room;
          call[SOURCE_RE + part] = isFirst ? memory.address(from) + read : inBlock;
          call[TARGET_RE + part] = isLast ? memory.address(to) + written : inBlock;
        }
        call[ButterflySpec.BUTTERFLIES] = pass.butterflies;
        pass.kernel.run(planes, pass.factors.array(), room, room, pass.from, pass.to, call);
      }
    }
  }

  @Override
  public List<String> kernels() {
    return Kernel.names(Stream.of(passes).map(Pass::kernel));
  }
}
