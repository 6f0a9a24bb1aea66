package dev.argand.plugin.vector.gemm;

import static dev.argand.compiler.loop.Product.Role.BATCH;
import static dev.argand.compiler.loop.Product.Role.K;
import static dev.argand.compiler.loop.Product.Role.M;
import static dev.argand.compiler.loop.Product.Role.N;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Pack;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.core.Plane;
import dev.argand.plugin.vector.codegen.Kernel;
import dev.argand.plugin.vector.codegen.KernelCache;
import dev.argand.plugin.vector.codegen.Species;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Copies a left factor into the micro-kernel's order, with each term's sign. */
public final class PackTask implements Task {
  /**
   * Depths copied at a time, so that a transposed source's lines are still cached for the next
   * rows.
   */
  private static final int CHUNK = 32;

  /** Fewer numbers than this do not repay a kernel of their own. */
  private static final int FEW = 1024;

  private final Buffer.Region source;
  private final Buffer packed;
  private final int block;
  private final int rows;
  private final int planes;
  private final int[] batches;
  private final int[] depths;
  private final int chunk;

  /** By right plane and row: where the row starts. */
  private final int[] starts;

  /** By right plane and row: what the row is multiplied by. */
  private final Plane signs;

  /** The first rows of the blocks that can be copied in vectors. */
  private final BitSet vectorRows = new BitSet();

  private final int panel;
  private final int depthsPerStep;
  private final Kernel byVectors;
  private final Kernel byNumbers;

  public PackTask(Pack pack, Species species) {
    Product product = pack.product();
    Access left = product.left().getFirst();
    source = left.buffer().region();
    packed = pack.packed();
    block = pack.form().block();
    planes = product.right().size();
    batches = product.offsets(BATCH, left);
    depths = product.offsets(K, left);
    int[] offsets = product.offsets(M, left);
    int realRows = offsets.length * product.result().size();
    rows = Math.ceilDiv(realRows, block) * block;
    chunk = offsets.length > 1 && offsets[1] == 1 ? CHUNK : depths.length;
    starts = new int[planes * rows];
    Arrays.fill(starts, left.address());
    signs = Plane.zeros(species.precision(), starts.length + species.lanes());
    for (Product.Term term : product.terms()) {
      for (int row = 0; row < rows; row++) {
        int real = Math.min(row, realRows - 1);
        if (real / offsets.length == term.result()) {
          starts[term.right() * rows + row] =
              product.left().get(term.left()).address() + offsets[real % offsets.length];
          signs.set(term.right() * rows + row, term.negated() ? -1 : 1);
        }
      }
    }
    int lanes = species.lanes();
    boolean worthwhile =
        block <= lanes && 3 * block > lanes && product.work() / product.count(N) >= FEW;
    boolean along =
        chunk == depths.length
            && IntStream.range(0, depths.length / lanes)
                .allMatch(step -> runsOn(depths, step * lanes, lanes));
    for (int row = 0; worthwhile && row < starts.length; row += block) {
      vectorRows.set(row, along || runsOn(starts, row, block));
    }
    PackSpec numbers = new PackSpec(species.scalar(), block, PackSpec.Way.NUMBERS);
    PackSpec vectors =
        vectorRows.isEmpty()
            ? numbers
            : new PackSpec(species, block, along ? PackSpec.Way.ALONG : PackSpec.Way.ACROSS);
    panel = Pack.panel(planes * depths.length, block);
    depthsPerStep = vectors.depths();
    byVectors = KernelCache.of(vectors);
    byNumbers = KernelCache.of(numbers);
  }

  private static boolean runsOn(int[] places, int from, int count) {
    return IntStream.range(1, count)
        .allMatch(index -> places[from + index] == places[from] + index);
  }

  @Override
  public List<String> kernels() {
    return Kernel.names(Stream.of(byVectors, byNumbers));
  }

  @Override
  public double slowness() {
    return vectorRows.isEmpty() ? 4 : 2;
  }

  @Override
  public int grains() {
    return batches.length * (rows / block);
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    int blocks = rows / block;
    int first = Task.start(batches.length * blocks, partition, partitions);
    int last = Task.start(batches.length * blocks, partition + 1, partitions);
    for (int plane = 0; plane < planes; plane++) {
      for (int depth = 0; depth < depths.length; depth += chunk) {
        for (int item = first; item < last; item++) {
          copy(memory, plane, item, depth, Math.min(depths.length, depth + chunk));
        }
      }
    }
  }

  private void copy(WorkerMemory memory, int plane, int item, int depthFrom, int depthTo) {
    Object from = memory.plane(source).array();
    Object to = memory.plane(packed.region()).array();
    int[] call = memory.integers(PackSpec.STEP_TO + 1);
    int batch = item * block / rows;
    int row = plane * rows + item * block - batch * rows;
    call[PackSpec.ROW] = row;
    call[PackSpec.SHIFT] = batches[batch];
    call[PackSpec.TARGET] = packed.address() + item * panel + plane * depths.length * block;
    int steps = vectorRows.get(row) ? depthTo / depthsPerStep : 0;
    if (steps > 0) {
      call[PackSpec.STEP_FROM] = depthFrom / depthsPerStep;
      call[PackSpec.STEP_TO] = steps;
      byVectors.run(from, to, signs.array(), to, depths, starts, call);
    }
    if (steps * depthsPerStep < depthTo) {
      call[PackSpec.STEP_FROM] = Math.max(depthFrom, steps * depthsPerStep);
      call[PackSpec.STEP_TO] = depthTo;
      byNumbers.run(from, to, signs.array(), to, depths, starts, call);
    }
  }
}
