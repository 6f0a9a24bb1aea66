package dev.argand.train.cluster;

import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.train.graph.FlatTensors;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.RunningLoss;
import dev.argand.train.graph.Sums;
import dev.argand.train.loop.OptimizerLoop;
import dev.argand.train.loop.RunningStatistics;
import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;

/**
 * A step is a round: each shard takes mini-batch steps from the same state, and the weights,
 * running statistics and moments are averaged by the shards' shares of the loss. So no shard keeps
 * anything, and with one step of SGD to a round this is SGD on their batches together.
 */
final class AveragingLoop implements OptimizerLoop {
  private final Problem problem;
  private final Precision precision;
  private final ShardedData data;
  private final long updatesPerEpoch;
  private final long roundsPerEpoch;
  private Map<String, double[]> state;

  /**
   * Consecutive updates within an epoch, which is as long as the largest shard's.
   *
   * @param state the variables at the start; a missing one is zero
   * @param first the number of the first update in the run
   */
  @SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
  record Round(Map<String, double[]> state, long first, double[] rates, long updatesPerEpoch)
      implements Serializable {}

  AveragingLoop(Problem problem, ShardedData data, long updatesPerEpoch, int updatesPerRound) {
    this.problem = problem;
    this.precision = problem.run().precision();
    this.data = data;
    this.updatesPerEpoch = updatesPerEpoch;
    this.roundsPerEpoch = Math.ceilDiv(updatesPerEpoch, updatesPerRound);
    this.state = FlatTensors.of(problem.network().weights(), precision);
  }

  @Override
  public long stepsPerEpoch() {
    return roundsPerEpoch;
  }

  @Override
  public long updatesPerEpoch() {
    return updatesPerEpoch;
  }

  private Round round(long number, LongToDoubleFunction rates) {
    long first = number * updatesPerEpoch / roundsPerEpoch;
    long end = (number + 1) * updatesPerEpoch / roundsPerEpoch;
    return new Round(
        state, first, LongStream.range(first, end).mapToDouble(rates).toArray(), updatesPerEpoch);
  }

  @Override
  public double step(long number, LongToDoubleFunction rates, RunningLoss running) {
    Round round = round(number, rates);
    // A weight travels with up to two moments.
    Sums sums = data.sum(worker -> worker.steps(round), 3 * problem.network().parameterCount());
    Map<String, double[]> next = new TreeMap<>(state);
    sums.arrays()
        .forEach((name, change) -> {
          double[] start = state.getOrDefault(name, new double[change.length]);
          Tensor mean =
              Tensor.generateReal(
                  Shape.of(change.length),
                  at -> start[at] + RunningLoss.ratio(change[at], sums.weight()));
          next.put(name, mean.to(precision).toDoubles());
        });
    state = next;
    return running.add(sums.sum(), sums.weight());
  }

  @Override
  public boolean hasConverged() {
    return false;
  }

  @Override
  public Optional<String> diagnose(long number, LongToDoubleFunction rates) {
    Round round = round(number, rates);
    return data.first(worker -> worker.diagnose(round));
  }

  @Override
  public Map<String, Tensor> weights() {
    return FlatTensors.like(problem.network().weights(), state, precision);
  }

  @Override
  public Map<String, Tensor> weightsToPredictWith() {
    Map<String, Tensor> weights = weights();
    if (!RunningStatistics.areKept(problem.network())) {
      return weights;
    }
    Map<String, double[]> flat = FlatTensors.of(weights, precision);
    return data.sum(worker -> worker.statistics(flat), 0).withMeans(weights, precision);
  }

  @Override
  public Map<String, Tensor> state() {
    Map<String, Tensor> tensors = new TreeMap<>();
    state.forEach(
        (name, numbers) -> tensors.put(name, Tensor.real(Shape.of(numbers.length), numbers)));
    return tensors;
  }

  @Override
  public void restore(Map<String, Tensor> saved) {
    state = FlatTensors.of(saved, precision);
  }
}
