package dev.argand.train;

import dev.argand.core.Tensor;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.RunningLoss;
import dev.argand.train.loop.OptimizerLoop;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Recovers the last good weights at no cost to a step: the state is copied about once a second, and
 * since steps repeat to the bit, replaying from there reaches any later one.
 */
final class Rollback {
  private static final long LEAST_NANOS = 1_000_000_000;
  private static final int STEPS_PER_COPY = 100;

  private record Copy(long step, Map<String, Tensor> state) {}

  private final Problem problem;
  private final OptimizerLoop loop;
  private @Nullable Copy older;
  private @Nullable Copy newer;
  private long due;
  private boolean hasSeenOverflow;

  Rollback(Problem problem, OptimizerLoop loop) {
    this.problem = problem;
    this.loop = loop;
  }

  void before(long step) {
    long now = System.nanoTime();
    if (newer == null || now - due > 0) {
      older = newer;
      newer = new Copy(step, loop.state());
      hasSeenOverflow = !isFinite(newer.state);
      // The first copy is slow for reasons that do not last.
      long spent = older == null ? 0 : System.nanoTime() - now;
      due = now + Math.max(LEAST_NANOS, STEPS_PER_COPY * spent);
    }
  }

  /**
   * Whether the latest copy is not finite. An infinite moment only stops its weight from moving.
   */
  boolean hasSeenOverflow() {
    return hasSeenOverflow;
  }

  static boolean isFinite(Map<String, Tensor> state) {
    return state.values().stream().allMatch(each -> each.firstNotFinite() < 0);
  }

  /** The failure of a step counted from 0, whose own loss or whose first weights are not finite. */
  DivergedException failure(long step, LongToDoubleFunction rates) {
    Copy copy = Objects.requireNonNull(newer);
    if (copy.step == step && older != null) {
      copy = older;
    }
    loop.restore(copy.state);
    long good = Math.max(copy.step, step - 1);
    for (long next = copy.step; next < good; next++) {
      loop.step(next, rates, new RunningLoss());
    }
    Map<String, Tensor> weights = loop.weights();

    Optional<String> cause = loop.diagnose(good, rates);
    long failed = good;
    if (cause.isEmpty() && good < step) {
      loop.step(good, rates, new RunningLoss());
      cause = loop.diagnose(step, rates);
      failed = step;
    }
    return new DivergedException(
        failed + 1,
        cause.orElse(
            "the optimiser's update overflowed; try standardize, or a lower learning-rate"),
        problem.network().withSomeWeights(weights));
  }
}
