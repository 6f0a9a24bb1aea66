package dev.argand.train.loop;

import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.train.graph.Diagnosis;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.RunningLoss;
import dev.argand.train.graph.Sums;
import dev.argand.train.graph.TrainingStep;
import dev.argand.train.loader.DataLoader;
import dev.argand.train.settings.Keys;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a step on each batch of an epoch: shuffled ones or, for a recurrence, consecutive frames.
 */
public final class MiniBatchLoop implements OptimizerLoop {
  /** Enough to know a mean to about 2% of a standard deviation, with one position to a sample. */
  private static final int SAMPLES_FOR_STATISTICS = 2048;

  private final Problem problem;
  private final Optional<RunningStatistics> statistics;
  private final TrainingStep step;
  private final DataLoader loader;
  private final long stepsPerEpoch;
  private final LongFunction<Batch> shuffled;
  private final StateSolver solver;
  private final @Nullable RecurrentBatches recurrent;

  public MiniBatchLoop(Problem problem, DataLoader loader) {
    this(problem, loader, new EarlyPlan());
  }

  MiniBatchLoop(Problem problem, DataLoader loader, EarlyPlan early) {
    this.problem = problem;
    this.statistics = RunningStatistics.of(problem);
    this.step = new TrainingStep(problem, graph -> early.compile(problem, graph));
    this.loader = loader;
    this.stepsPerEpoch = loader.steps();
    this.shuffled = loader.shuffled(problem.seed());
    this.solver = new StateSolver(problem);
    this.recurrent = loader.isRecurrent() ? new RecurrentBatches(problem, loader, solver) : null;
    // Compiling now reports a faulty graph early, and gives the state its moments.
    step.compiled().select(batch(0).inputs());
  }

  @Override
  public long stepsPerEpoch() {
    return stepsPerEpoch;
  }

  @Override
  public double step(long number, LongToDoubleFunction rates, RunningLoss running) {
    return update(number, number, rates.applyAsDouble(number), running);
  }

  /** Learns from the batch of this number, as the optimiser's update of that number. */
  public double update(long batch, long update, double rate, RunningLoss running) {
    double loss = step.take(batch(batch), update, rate, running);
    if (recurrent != null) {
      recurrent.carry(step.compiled().outputs());
    }
    return loss;
  }

  public Batch batch(long number) {
    return recurrent == null ? shuffled.apply(number) : recurrent.get(number, this::weights);
  }

  @Override
  public boolean hasConverged() {
    return false;
  }

  @Override
  public Optional<String> diagnose(long number, LongToDoubleFunction rates) {
    return new Diagnosis(problem).of(weights(), List.of(batch(number)));
  }

  @Override
  public Map<String, Tensor> weights() {
    return step.weights();
  }

  @Override
  public Map<String, Tensor> weightsToPredictWith() {
    Map<String, Tensor> weights = weights();
    return statistics(weights).withMeans(weights, problem.run().precision());
  }

  /** The sums of the statistics that normalisation layers see at these weights. */
  public Sums statistics(Map<String, Tensor> weights) {
    return statistics
        .map(kept -> kept.measure(weights, firstBatches(problem, loader, solver, weights)))
        .orElse(Sums.NONE);
  }

  /** Enough batches to measure statistics on, apart from those of any run and its states. */
  static Iterable<Batch> firstBatches(
      Problem problem, DataLoader loader, StateSolver solver, Map<String, Tensor> weights) {
    long count =
        Math.min(
            loader.steps(),
            Math.ceilDiv(SAMPLES_FOR_STATISTICS, problem.settings().get(Keys.BATCH)));
    RecurrentBatches apart = new RecurrentBatches(problem, loader, solver);
    LongFunction<Batch> batch =
        loader.isRecurrent()
            ? number -> apart.get(number, () -> weights)
            : loader.shuffled(problem.seed());
    return () -> LongStream.range(0, count).mapToObj(batch).iterator();
  }

  @Override
  public Map<String, Tensor> state() {
    Map<String, Tensor> state = variables();
    state.putAll(recurrent == null ? Map.of() : recurrent.state());
    return state;
  }

  /** The part of the state that does not depend on the data: weights, statistics and moments. */
  public Map<String, Tensor> variables() {
    return step.compiled().variables();
  }

  @Override
  public void restore(Map<String, Tensor> state) {
    step.compiled().set(state);
    if (recurrent != null) {
      recurrent.restore(state);
    }
  }

  Executable executable() {
    return step.compiled().select(batch(0).inputs());
  }
}
