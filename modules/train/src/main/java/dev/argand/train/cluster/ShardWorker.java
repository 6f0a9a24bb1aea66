package dev.argand.train.cluster;

import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.train.graph.Diagnosis;
import dev.argand.train.graph.FlatTensors;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.RunningLoss;
import dev.argand.train.graph.Sums;
import dev.argand.train.loader.DataLoader;
import dev.argand.train.loop.DataObjective;
import dev.argand.train.loop.MiniBatchLoop;
import dev.argand.train.loop.Validation;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A shard's part of each sum, from the same objective and loop as on one machine. */
final class ShardWorker {
  /** The name of a result's only array. */
  static final String VECTOR = "";

  private final Problem problem;
  private final Precision precision;
  private final DataLoader loader;
  private final DataObjective objective;
  private final Optional<Validation> validation;
  private @Nullable MiniBatchLoop loop;
  private Map<String, Tensor> firstState = Map.of();

  ShardWorker(Problem problem, DataLoader loader, Optional<DataLoader> held) {
    this.problem = problem;
    this.precision = problem.run().precision();
    this.loader = loader;
    this.objective = new DataObjective(problem, loader);
    this.validation = held.map(data -> new Validation(problem, data));
  }

  Sums loss(double[] weights) {
    return Sums.of(objective.measure(objective.vector.unpack(weights)), Map.of());
  }

  Sums validation(Map<String, double[]> weights) {
    return validation.orElseThrow().measure(weights(weights));
  }

  Sums statistics(Map<String, double[]> weights) {
    return loader.rows() == 0 ? Sums.NONE : loop().statistics(weights(weights));
  }

  Sums gradient(double[] weights) {
    double[] gradient = new double[weights.length];
    return Sums.of(objective.addGradient(weights, gradient), Map.of(VECTOR, gradient));
  }

  /** The upper triangle, row by row. */
  Sums curvature(double[] weights, long seed, long rows, double wholeShare, long wholeRows) {
    if (loader.rows() == 0) {
      return Sums.NONE;
    }
    double[][] matrix =
        objective.curvature(weights, seed + problem.seed(), rows, wholeShare, wholeRows);
    int size = matrix.length;
    double[] triangle = new double[size * (size + 1) / 2];
    for (int row = 0, at = 0; row < size; at += size - row, row++) {
      System.arraycopy(matrix[row], row, triangle, at, size - row);
    }
    return new Sums(0, 0, Map.of(VECTOR, triangle));
  }

  /** The cause of a loss or gradient that is not finite, or no text. */
  String diagnose(Map<String, double[]> weights) {
    return objective.diagnose(weights(weights)).orElse("");
  }

  /** As {@link #diagnose(Map)}, for the first such step of a round. */
  String diagnose(AveragingLoop.Round round) {
    Diagnosis diagnosis = new Diagnosis(problem);
    StringBuilder cause = new StringBuilder();
    steps(
        round,
        batch -> {
          diagnosis.of(loop().weights(), List.of(loop().batch(batch))).ifPresent(cause::append);
          return cause.isEmpty();
        });
    return cause.toString();
  }

  /** The round's loss, and the change of each variable times the loss's share. */
  Sums steps(AveragingLoop.Round round) {
    return steps(round, _ -> true);
  }

  private Sums steps(AveragingLoop.Round round, LongPredicate goesOn) {
    if (loader.rows() == 0) {
      return Sums.NONE;
    }
    MiniBatchLoop own = loop();
    own.restore(FlatTensors.like(firstState, round.state(), precision));
    RunningLoss running = new RunningLoss();
    for (int at = 0; at < round.rates().length; at++) {
      // A shard with fewer batches than the largest spreads them evenly over the epoch.
      long update = round.first() + at;
      long batch = update * own.stepsPerEpoch() / round.updatesPerEpoch();
      if (batch < (update + 1) * own.stepsPerEpoch() / round.updatesPerEpoch()) {
        if (!goesOn.test(batch)) {
          break;
        }
        own.update(batch, update, round.rates()[at], running);
      }
    }
    Map<String, double[]> changes = FlatTensors.of(own.variables(), precision);
    changes.forEach((name, end) -> {
      double[] start = round.state().get(name);
      Arrays.setAll(end, at -> (end[at] - (start == null ? 0 : start[at])) * running.weight());
    });
    return Sums.of(running, changes);
  }

  private MiniBatchLoop loop() {
    if (loop == null) {
      loop = new MiniBatchLoop(problem, loader);
      firstState = loop.variables();
    }
    return loop;
  }

  private Map<String, Tensor> weights(Map<String, double[]> flat) {
    return FlatTensors.like(problem.network().weights(), flat, precision);
  }
}
