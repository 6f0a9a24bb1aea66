package dev.argand.train.loop;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.internal.FixedPoint;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.RunningLoss;
import dev.argand.train.loader.DataLoader;
import dev.argand.train.range.RangeMeter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;

/**
 * Keeps the ranges of fixed-point activations in step with the weights that another loop trains. In
 * the last quarter of a run the ranges stay, so that the weights settle on the final ones.
 *
 * <p>A full-batch optimiser compares losses, and stops once its gains drown in the jumps of
 * rounding, far from a minimum. So it works in floating point until that last quarter.
 */
final class FixedPointLoop implements OptimizerLoop {
  private static final int PERIODS = 8;
  private static final String ROUNDS = "@rounds";

  private final Problem problem;
  private final DataLoader loader;
  private final Function<Problem, OptimizerLoop> optimizer;
  private final RangeMeter meter;
  private final StateSolver solver;
  private OptimizerLoop loop;
  private Map<String, Tensor> steps;
  private boolean rounds;

  FixedPointLoop(Problem problem, DataLoader loader, Function<Problem, OptimizerLoop> optimizer) {
    this.problem = problem;
    this.loader = loader;
    this.optimizer = optimizer;
    this.meter = new RangeMeter(problem);
    this.solver = new StateSolver(problem, Mode.UNROUNDED);
    this.steps = measure(problem.network().weights());
    this.rounds = !problem.settings().isFullBatch() || problem.settings().epochs() < 2;
    this.loop = startingAt(Map.of());
  }

  private Map<String, Tensor> measure(Map<String, Tensor> weights) {
    return RangeMeter.stepsOf(problem.network()).isEmpty()
        ? Map.of()
        : meter.steps(weights, MiniBatchLoop.firstBatches(problem, loader, solver, weights));
  }

  /** A new optimiser, with the present steps, where some weights are no longer the first. */
  private OptimizerLoop startingAt(Map<String, Tensor> weights) {
    Problem posed = rounds ? problem : problem.withTrain(FixedPoint.NONE);
    Network network = posed.network();
    Map<String, Tensor> own = Maps.filterKeys(withSteps(weights), network.weights()::containsKey);
    return optimizer.apply(posed.with(network.withSomeWeights(own).withPropertiesOf(network)));
  }

  private Map<String, Tensor> withSteps(Map<String, Tensor> others) {
    return ImmutableMap.<String, Tensor>builder().putAll(others).putAll(steps).buildKeepingLast();
  }

  @Override
  public double step(long number, LongToDoubleFunction rates, RunningLoss running) {
    double loss = loop.step(number, rates, running);
    long all = stepsPerEpoch() * problem.settings().epochs();
    long lastChange = 3 * all / 4;
    long done = number + 1;
    if (!Double.isFinite(loss) || done > lastChange) {
      return loss;
    }
    if (!rounds && (done == lastChange || loop.hasConverged())) {
      rounds = true;
      steps = measure(loop.weights());
      loop = startingAt(loop.weights());
    } else if (RangeMeter.isDue(done, Math.ceilDiv(all, PERIODS))) {
      adopt(measure(loop.weightsToPredictWith()), rounds, loop.state());
    }
    return loss;
  }

  private void adopt(Map<String, Tensor> others, boolean rounding, Map<String, Tensor> state) {
    boolean changes = !others.equals(steps) || rounding != rounds;
    steps = others;
    rounds = rounding;
    if (changes && problem.settings().isFullBatch()) {
      // Its state is the learned weights alone; the rounding is a part of its objective.
      loop = startingAt(Map.of());
    }
    loop.restore(withSteps(state));
  }

  @Override
  public long stepsPerEpoch() {
    return loop.stepsPerEpoch();
  }

  @Override
  public boolean hasConverged() {
    return loop.hasConverged();
  }

  @Override
  public Optional<String> diagnose(long number, LongToDoubleFunction rates) {
    return loop.diagnose(number, rates);
  }

  @Override
  public Map<String, Tensor> weights() {
    return withSteps(loop.weights());
  }

  @Override
  public Map<String, Tensor> weightsToPredictWith() {
    return withSteps(loop.weightsToPredictWith());
  }

  @Override
  public void checkResult() {
    loop.checkResult();
  }

  @Override
  public Map<String, Tensor> state() {
    Map<String, Tensor> state = new LinkedHashMap<>(withSteps(loop.state()));
    state.put(ROUNDS, Tensor.integers(Shape.of(1), rounds ? 1 : 0));
    return state;
  }

  @Override
  public void restore(Map<String, Tensor> state) {
    adopt(
        ImmutableMap.copyOf(Maps.filterKeys(state, FixedPoint::isStep)),
        Objects.requireNonNull(state.get(ROUNDS)).re(0) != 0,
        state);
  }
}
