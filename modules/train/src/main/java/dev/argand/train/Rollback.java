package dev.argand.train;

import dev.argand.core.Tensor;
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

  private final Task task;
  private final Descent descent;
  private @Nullable Copy older;
  private @Nullable Copy newer;
  private long due;

  Rollback(Task task, Descent descent) {
    this.task = task;
    this.descent = descent;
  }

  void before(long step) {
    long now = System.nanoTime();
    if (newer == null || now - due > 0) {
      older = newer;
      newer = new Copy(step, descent.state());
      // The first copy is slow for reasons that do not last.
      long spent = older == null ? 0 : System.nanoTime() - now;
      due = now + Math.max(LEAST_NANOS, STEPS_PER_COPY * spent);
    }
  }

  /** The failure of a step counted from 0, whose own loss or whose first weights are not finite. */
  DivergedException failure(long step, LongToDoubleFunction rates) {
    Copy copy = Objects.requireNonNull(newer);
    if (copy.step == step && older != null) {
      copy = older;
    }
    descent.restore(copy.state);
    long good = Math.max(copy.step, step - 1);
    for (long next = copy.step; next < good; next++) {
      descent.step(next, rates, new Tally());
    }
    Map<String, Tensor> weights = descent.weights();

    Optional<String> cause = descent.diagnose(good, rates);
    long failed = good;
    if (cause.isEmpty() && good < step) {
      descent.step(good, rates, new Tally());
      cause = descent.diagnose(step, rates);
      failed = step;
    }
    return new DivergedException(
        failed + 1,
        cause.orElse("the optimiser's update overflowed; try a lower learning-rate"),
        task.network().withSomeWeights(weights));
  }
}
