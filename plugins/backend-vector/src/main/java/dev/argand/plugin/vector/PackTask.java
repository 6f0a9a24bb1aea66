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

/** Copies a left factor into the matrix kernel's order, with each term's sign. */
final class PackTask implements Task {
  /**
   * Depths copied at a time, so that a transposed source's lines are still cached for the next
   * rows.
   */
  private static final int STRETCH = Integer.getInteger("stretch", 64);

  private final Buffer.Region source;
  private final Buffer packed;
  private final int block;
  private final int rows;
  private final int[] batches;
  private final int[] depths;
  private final int stretch;

  /** By right plane and row: where the row starts, and what it is multiplied by. */
  private final int[][] starts;

  private final int[][] signs;

  PackTask(Pack pack) {
    Product product = pack.product();
    Access left = product.left().getFirst();
    source = left.buffer().region();
    packed = pack.form().packed();
    block = pack.form().block();
    batches = product.offsets(BATCH, left);
    depths = product.offsets(DEPTH, left);
    int[] offsets = product.offsets(ROW, left);
    int realRows = offsets.length * product.result().size();
    rows = Math.ceilDiv(realRows, block) * block;
    stretch = offsets.length > 1 && offsets[1] == 1 ? STRETCH : depths.length;
    starts = new int[product.right().size()][rows];
    signs = new int[product.right().size()][rows];
    for (Product.Term term : product.terms()) {
      for (int row = 0; row < rows; row++) {
        int real = Math.min(row, realRows - 1);
        if (real / offsets.length == term.result()) {
          starts[term.right()][row] =
              product.left().get(term.left()).address() + offsets[real % offsets.length];
          signs[term.right()][row] = term.negated() ? -1 : 1;
        }
      }
    }
    for (int plane = 0; plane < starts.length; plane++) {
      for (int row = 0; row < rows; row++) {
        starts[plane][row] = signs[plane][row] == 0 ? left.address() : starts[plane][row];
      }
    }
  }

  @Override
  public void run(Memory memory, int share, int shares) {
    Plane from = memory.plane(source);
    Plane to = memory.plane(packed.region());
    int blocks = rows / block;
    int first = Task.start(batches.length * blocks, share, shares);
    int last = Task.start(batches.length * blocks, share + 1, shares);
    for (int plane = 0; plane < starts.length; plane++) {
      for (int depth = 0; depth < depths.length; depth += stretch) {
        int end = Math.min(depths.length, depth + stretch);
        for (int item = first; item < last; item++) {
          int target = packed.address() + (item * starts.length + plane) * depths.length * block;
          for (int index = 0, row = item % blocks * block; index < block; index++, row++) {
            copy(
                from,
                batches[item / blocks] + starts[plane][row],
                to,
                target + index,
                depth,
                end,
                signs[plane][row]);
          }
        }
      }
    }
  }

  private void copy(Plane from, int start, Plane to, int target, int depth, int end, int sign) {
    int[] offsets = depths;
    int step = block;
    if (from.array() instanceof float[] source && to.array() instanceof float[] sink) {
      for (int index = depth, at = target + depth * step; index < end; index++, at += step) {
        sink[at] = sign * source[start + offsets[index]];
      }
    } else {
      for (int index = depth, at = target + depth * step; index < end; index++, at += step) {
        to.set(at, sign * from.get(start + offsets[index]));
      }
    }
  }
}
