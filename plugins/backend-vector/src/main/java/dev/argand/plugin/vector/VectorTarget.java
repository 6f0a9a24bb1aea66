package dev.argand.plugin.vector;

import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Pack;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Target;
import dev.argand.compiler.loop.Task;
import dev.argand.compiler.loop.Transposition;
import dev.argand.core.Precision;

/** Binds statements to generated kernels. */
record VectorTarget(Species species) implements Target.Simd {
  @Override
  public Precision precision() {
    return species.precision();
  }

  @Override
  public int lanes() {
    return species.lanes();
  }

  @Override
  public int budget() {
    return 180;
  }

  @Override
  public int block(int rows) {
    if (rows <= 5) {
      return rows;
    }
    // Four rows are fastest, unless the last block would waste more than a tenth of the work.
    int best = 4;
    for (int block : new int[] {5, 3}) {
      best = 11 * padded(rows, block) < 10 * padded(rows, best) ? block : best;
    }
    return best;
  }

  private static long padded(int rows, int block) {
    return (long) Math.ceilDiv(rows, block) * block;
  }

  @Override
  public Task bind(Loop loop) {
    return Transposition.of(loop, lanes())
        .<Task>map(axes -> new TransposeTask(loop, axes, species))
        .orElseGet(() -> new LoopTask(Elementary.of(species).expand(loop), species));
  }

  @Override
  public Task bind(Product product) {
    return product.form() instanceof Product.Outer form
        ? new OuterProductTask(product, form, species)
        : new InnerProductTask(product, species);
  }

  @Override
  public Task bind(Pack pack) {
    return new PackTask(pack, species);
  }
}
