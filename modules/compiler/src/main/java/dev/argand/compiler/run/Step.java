package dev.argand.compiler.run;

import dev.argand.compiler.loop.Loop;
import dev.argand.compiler.loop.Noise;
import dev.argand.compiler.loop.Pack;
import dev.argand.compiler.loop.Product;
import dev.argand.compiler.loop.Statement;
import dev.argand.compiler.loop.Target;
import dev.argand.compiler.loop.Task;

/** A statement bound to what runs it. */
sealed interface Step {
  /** Less work than this, in operations, is done sooner than it could be shared. */
  double WORK_PER_SHARE = 40_000;

  /** Runs on the backend's kernels, in at most {@code shares} shares. */
  record Kernel(Task task, int shares) implements Step {}

  /** Draws random numbers. */
  record Random(NoiseSource source) implements Step {}

  static Step of(Statement statement, Target target, int threads) {
    double work =
        statement.space().toList().stream()
            .mapToDouble(size -> size)
            .reduce(statement.cost(), (a, b) -> a * b);
    int shares = Math.clamp((long) (work / WORK_PER_SHARE), 1, threads);
    return switch (statement) {
      case Loop loop -> new Kernel(target.bind(loop), shares);
      case Product product -> new Kernel(((Target.Simd) target).bind(product), shares);
      case Pack pack -> new Kernel(((Target.Simd) target).bind(pack), shares);
      case Noise noise -> new Random(new NoiseSource(noise));
    };
  }
}
