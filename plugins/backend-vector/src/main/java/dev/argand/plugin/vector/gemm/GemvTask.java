package dev.argand.plugin.vector.gemm;

import static dev.argand.compiler.loop.Product.Role.K;
import static dev.argand.compiler.loop.Product.Role.N;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.WorkerMemory;
import dev.argand.plugin.vector.codegen.Kernel;
import dev.argand.plugin.vector.codegen.KernelCache;
import dev.argand.plugin.vector.codegen.Species;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A row times a small matrix, on one thread. All addresses are fixed, so each group of columns is
 * one call whose arguments are ready. The last group steps back to fit.
 */
public final class GemvTask implements Task {
  private static final int[] NO_TABLE = {};
  private static final int MOST_VECTORS = 8;

  private final Buffer left;
  private final Buffer right;
  private final Buffer result;
  private final int[][] calls;
  private final Kernel kernel;

  public GemvTask(Product product, Product.Gemv form, Species species) {
    left = product.left().getFirst().buffer();
    right = product.right().getFirst().buffer();
    result = product.result().getFirst().buffer();
    int lanes = species.lanes();
    int columns = product.count(N);
    int registers = species.bytes() == 64 ? 16 : 8;
    int all = Math.ceilDiv(columns, lanes);
    int groups = Math.ceilDiv(all, Math.min(MOST_VECTORS, registers / product.terms().size()));
    int vectors = Math.ceilDiv(all, groups);
    int width = Math.min(columns, vectors * lanes);
    calls =
        IntStream.range(0, groups)
            .mapToObj(group -> {
              int first = Math.min(group * width, columns - width);
              int[] call = new int[GemvSpec.LAST + 1];
              putStarts(call, GemvSpec.LEFT, product.left(), 0);
              putStarts(call, GemvSpec.RIGHT, product.right(), first);
              putStarts(call, GemvSpec.RESULT, product.result(), first);
              call[GemvSpec.DEPTH] = product.count(K);
              call[GemvSpec.LAST] = width - lanes;
              return call;
            })
            .toArray(int[][]::new);
    kernel = KernelCache.of(new GemvSpec(species, vectors, form.pitch(), product.terms()));
  }

  private static void putStarts(int[] call, int at, List<Access> planes, int shift) {
    for (int plane = 0; plane < planes.size(); plane++) {
      call[at + plane] = planes.get(plane).address() + shift;
    }
  }

  @Override
  public List<String> kernels() {
    return Kernel.names(Stream.of(kernel));
  }

  @Override
  public int grains() {
    return 1;
  }

  @Override
  public void run(WorkerMemory memory, int partition, int partitions) {
    Object[] arrays = memory.arrays();
    Object target = arrays[result.array()];
    for (int group = 0; partition == 0 && group < calls.length; group++) {
      kernel.run(
          arrays[left.array()],
          arrays[right.array()],
          target,
          target,
          NO_TABLE,
          NO_TABLE,
          calls[group]);
    }
  }
}
