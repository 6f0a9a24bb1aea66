package dev.argand.compiler.run;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Noise;
import dev.argand.compiler.loop.Pack;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Strips;
import dev.argand.compiler.loop.Target;
import dev.argand.compiler.loop.Task;

/** A statement bound to what runs it, in at most {@code shares} shares. */
record Step(Task task, int shares) {
  /** Less work than this, in operations, is done sooner than it could be shared. */
  private static final double WORK_PER_SHARE = 40_000;

  static Step of(Statement statement, Target target, int threads) {
    boolean divisible = !(statement instanceof Strips strips) || strips.independent();
    return of(bind(statement, target), statement.work(), divisible ? threads : 1);
  }

  static Step of(Task task, double work, int threads) {
    return new Step(task, Math.clamp((long) (work / WORK_PER_SHARE), 1, threads));
  }

  static Task bind(Statement statement, Target target) {
    return switch (statement) {
      case Loop loop -> target.bind(loop);
      case Product product when product.form() instanceof Product.Sparse(Access verdict) ->
          new SparseProductTask(product, verdict, (Target.Simd) target);
      case Product product -> ((Target.Simd) target).bind(product);
      case Pack pack -> ((Target.Simd) target).bind(pack);
      case Strips strips -> new StripTask(strips, target);
      case Noise noise -> new NoiseTask(noise);
    };
  }
}
