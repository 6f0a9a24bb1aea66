package dev.argand.train;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.train.optim.Minimizer;
import dev.argand.train.optim.Minimizer.Point;
import dev.argand.train.optim.Objective;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;

/** One iteration of a full-batch optimiser is a step, and an epoch. */
final class FullBatchDescent implements Descent {
  private static final String POINT = "point";
  private static final String CONVERGED = "converged";

  private final Minimizer minimizer;
  private final WeightVector vector;
  private final Function<Map<String, Tensor>, Optional<String>> diagnosis;
  private final Objective objective;
  private Point point;
  private boolean converged;

  FullBatchDescent(
      Task task,
      Minimizer minimizer,
      Objective loss,
      Function<Map<String, Tensor>, Optional<String>> diagnosis) {
    this.minimizer = minimizer;
    this.diagnosis = diagnosis;
    this.vector = WeightVector.of(task);
    if (task.options().get(Keys.OPTIMIZER) == Optimizer.LEVENBERG_MARQUARDT) {
      Curvature.check(task, vector);
    }
    this.objective = loss.penalized(task.options().find(Keys.WEIGHT_DECAY).orElse(0.0));
    this.point = Point.of(objective, vector.pack(task.network().weights()));
  }

  @Override
  public long stepsPerEpoch() {
    return 1;
  }

  @Override
  public double step(long number, LongToDoubleFunction rates, Tally tally) {
    if (!point.slope().isFinite()) {
      return Double.NaN;
    }
    double before = point.loss();
    point = minimizer.step(objective, point);
    converged = point.loss() >= before;
    tally.sum += point.loss();
    tally.share += 1;
    return point.loss();
  }

  @Override
  public boolean hasConverged() {
    return converged;
  }

  @Override
  public Optional<String> diagnose(long number, LongToDoubleFunction rates) {
    return diagnosis.apply(weights());
  }

  @Override
  public Map<String, Tensor> weights() {
    return vector.unpack(point.weights());
  }

  @Override
  public Map<String, Tensor> state() {
    Map<String, Tensor> state = new LinkedHashMap<>(minimizer.state());
    state.put(POINT, Tensor.real(Shape.of(point.weights().length), point.weights()));
    state.put(CONVERGED, Tensor.integers(Shape.of(1), converged ? 1 : 0));
    return state;
  }

  @Override
  public void restore(Map<String, Tensor> state) {
    minimizer.restore(state);
    point = Point.of(objective, Objects.requireNonNull(state.get(POINT)).toDoubles());
    converged = Objects.requireNonNull(state.get(CONVERGED)).re(0) != 0;
  }
}
