package dev.argand.train.loop;

import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.train.graph.Diagnosis;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.RunningLoss;
import dev.argand.train.graph.Seeds;
import dev.argand.train.graph.Sums;
import dev.argand.train.graph.TrainingStep;
import dev.argand.train.loader.DataLoader;
import dev.argand.train.settings.Keys;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Steps through shuffled batches: pools in a new order each epoch, and rows within each pool. */
public final class MiniBatchLoop implements OptimizerLoop {
  /** Enough to know a mean to about 2% of a standard deviation, with one position to a sample. */
  private static final int SAMPLES_FOR_STATISTICS = 2048;

  private final Problem problem;
  private final Optional<RunningStatistics> statistics;
  private final TrainingStep step;
  private final DataLoader loader;
  private final int size;
  private final long seed;
  private final long stepsPerEpoch;
  private final int[] poolOrder;
  private final long[] firstSteps;
  private final int[] rowOrder;
  private long epoch = -1;
  private int visit = -1;

  public MiniBatchLoop(Problem problem, DataLoader loader) {
    this.problem = problem;
    this.statistics = RunningStatistics.of(problem);
    this.step = new TrainingStep(problem);
    this.loader = loader;
    this.size = problem.settings().get(Keys.BATCH);
    this.seed = problem.seed();
    this.stepsPerEpoch = loader.steps(size);
    this.poolOrder = new int[loader.pools()];
    this.firstSteps = new long[loader.pools()];
    this.rowOrder =
        new int[IntStream.range(0, loader.pools()).map(loader::rows).max().orElseThrow()];
    // Compiling now reports a faulty graph early, and gives the state its moments.
    step.compiled().select(batch(0).inputs());
  }

  private int steps(int pool) {
    return Math.ceilDiv(loader.rows(pool), size);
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
    return step.take(batch(batch), update, rate, running);
  }

  public Batch batch(long number) {
    if (epoch != number / stepsPerEpoch) {
      epoch = number / stepsPerEpoch;
      visit = -1;
      Seeds.shuffle(poolOrder, poolOrder.length, Seeds.of(seed, Seeds.POOL_ORDER, epoch));
      for (int at = 1; at < poolOrder.length; at++) {
        firstSteps[at] = firstSteps[at - 1] + steps(poolOrder[at - 1]);
      }
    }
    long within = number % stepsPerEpoch;
    int found = Arrays.binarySearch(firstSteps, within);
    int place = found >= 0 ? found : -found - 2;
    int pool = poolOrder[place];
    if (visit != place) {
      visit = place;
      long index = epoch * poolOrder.length + pool;
      Seeds.shuffle(rowOrder, loader.rows(pool), Seeds.of(seed, Seeds.ROW_ORDER, index));
    }
    int first = (int) (within - firstSteps[place]) * size;
    return new Batch(
        loader.load(pool),
        Math.min(size, loader.rows(pool) - first),
        at -> rowOrder[first + at],
        Seeds.of(seed, Seeds.NOISE, number));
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
    long count = Math.min(stepsPerEpoch, Math.ceilDiv(SAMPLES_FOR_STATISTICS, size));
    Iterable<Batch> batches = () -> LongStream.range(0, count).mapToObj(this::batch).iterator();
    return statistics.map(each -> each.measure(weights, batches)).orElse(Sums.NONE);
  }

  @Override
  public Map<String, Tensor> state() {
    return step.compiled().variables();
  }

  @Override
  public void restore(Map<String, Tensor> state) {
    step.compiled().set(state);
  }

  Executable executable() {
    return step.compiled().select(batch(0).inputs());
  }
}
