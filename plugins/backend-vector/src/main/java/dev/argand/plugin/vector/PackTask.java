package dev.argand.plugin.vector;

import static dev.argand.compiler.loop.Product.Role.BATCH;
import static dev.argand.compiler.loop.Product.Role.DEPTH;
import static dev.argand.compiler.loop.Product.Role.ROW;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Memory;
import dev.argand.compiler.loop.Pack;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Task;
import dev.argand.core.Plane;
import java.util.Arrays;

/** Copies a left factor into the matrix kernel's order, with each term's sign. */
final class PackTask implements Task {
  /**
   * Depths copied at a time, so that a transposed source's lines are still cached for the next
   * rows.
   */
  private static final int STRETCH = 32;

  private final Buffer.Region source;
  private final Buffer packed;
  private final int block;
  private final int rows;
  private final int planes;
  private final int[] batches;
  private final int[] depths;
  private final int stretch;

  /** By right plane and row: where the row starts. */
  private final int[] starts;

  /** By right plane and row: what the row is multiplied by. */
  private final Plane signs;

  private final Kernel kernel;

  PackTask(Pack pack, Species species) {
    Product product = pack.product();
    Access left = product.left().getFirst();
    source = left.buffer().region();
    packed = pack.form().packed();
    block = pack.form().block();
    planes = product.right().size();
    batches = product.offsets(BATCH, left);
    depths = product.offsets(DEPTH, left);
    int[] offsets = product.offsets(ROW, left);
    int realRows = offsets.length * product.result().size();
    rows = Math.ceilDiv(realRows, block) * block;
    stretch = offsets.length > 1 && offsets[1] == 1 ? STRETCH : depths.length;
    starts = new int[planes * rows];
    Arrays.fill(starts, left.address());
    signs = Plane.zeros(species.precision(), starts.length);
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
    kernel = Kernels.of(new PackRecipe(species.scalar(), block));
  }

  @Override
  public void run(Memory memory, int share, int shares) {
    Object from = memory.plane(source).array();
    Object to = memory.plane(packed.region()).array();
    int[] call = memory.integers(PackRecipe.DEPTH_TO + 1);
    int blocks = rows / block;
    int first = Task.start(batches.length * blocks, share, shares);
    int last = Task.start(batches.length * blocks, share + 1, shares);
    for (int plane = 0; plane < planes; plane++) {
      for (int depth = 0; depth < depths.length; depth += stretch) {
        call[PackRecipe.DEPTH_FROM] = depth;
        call[PackRecipe.DEPTH_TO] = Math.min(depths.length, depth + stretch);
        for (int item = first; item < last; item++) {
          call[PackRecipe.ROW] = plane * rows + item % blocks * block;
          call[PackRecipe.SHIFT] = batches[item / blocks];
          call[PackRecipe.TARGET] =
              packed.address() + (item * planes + plane) * depths.length * block;
          kernel.run(from, to, signs.array(), to, depths, starts, call);
        }
      }
    }
  }
}
