package dev.argand.train.loop;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.RunningLoss;
import dev.argand.train.graph.WeightVector;
import dev.argand.train.loader.Amplitudes;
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
public final class FullBatchLoop implements OptimizerLoop {
  private static final String POINT = "point";
  private static final String CONVERGED = "converged";

  private final Minimizer minimizer;
  private final WeightVector vector;
  private final Function<Map<String, Tensor>, Optional<String>> diagnosis;
  private final Objective objective;
  private final Amplitudes amplitudes;
  private Point point;
  private boolean converged;

  public FullBatchLoop(
      Problem problem,
      Objective loss,
      Function<Map<String, Tensor>, Optional<String>> diagnosis,
      Amplitudes amplitudes) {
    this.minimizer = problem.settings().minimizer().orElseThrow();
    this.amplitudes = amplitudes;
    this.diagnosis = diagnosis;
    this.vector = WeightVector.of(problem);
    if (minimizer.needsCurvature()) {
      Curvature.check(problem, vector);
    }
    double decay = problem.settings().weightDecay();
    this.objective = loss.penalized(decay);
    this.point = Point.of(objective, vector.pack(problem.network().weights()));
  }

  @Override
  public long stepsPerEpoch() {
    return 1;
  }

  @Override
  public double step(long number, LongToDoubleFunction rates, RunningLoss running) {
    if (!point.slope().isFinite()) {
      return Double.NaN;
    }
    double before = point.loss();
    point = minimizer.step(objective, point);
    converged = point.loss() >= before;
    return running.add(point.loss(), 1);
  }

  @Override
  public void checkResult() {
    amplitudes.checkFit(point.loss() * objective.share());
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
