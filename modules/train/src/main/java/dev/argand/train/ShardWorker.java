package dev.argand.train;

import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A shard's part of each sum, from the same objective and descent as on one machine. */
final class ShardWorker {
  /** The name of a result's only array. */
  static final String VECTOR = "";

  private final Task task;
  private final Precision precision;
  private final Feed feed;
  private final DataObjective objective;
  private final Optional<DataObjective> validation;
  private @Nullable MiniBatchDescent descent;
  private Map<String, Tensor> firstState = Map.of();

  ShardWorker(Task task, Feed feed, Optional<Feed> held) {
    this.task = task;
    this.precision = task.run().precision();
    this.feed = feed;
    this.objective = new DataObjective(task, feed);
    this.validation = held.map(data -> new DataObjective(task, data));
  }

  Sums loss(double[] weights) {
    return Sums.of(objective.tally(objective.vector.unpack(weights)), Map.of());
  }

  Sums validationLoss(Map<String, double[]> weights) {
    return Sums.of(validation.orElseThrow().tally(weights(weights)), Map.of());
  }

  Sums gradient(double[] weights) {
    double[] gradient = new double[weights.length];
    return Sums.of(objective.addGradient(weights, gradient), Map.of(VECTOR, gradient));
  }

  /** The upper triangle, row by row. */
  Sums curvature(double[] weights, long seed, double wholeShare, long wholeRows) {
    if (feed.rows() == 0) {
      return new Sums(0, 0, Map.of());
    }
    double[][] matrix = objective.curvature(weights, seed + task.seed(), wholeShare, wholeRows);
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
  String diagnose(AveragedDescent.Round round) {
    Diagnosis diagnosis = new Diagnosis(task);
    StringBuilder cause = new StringBuilder();
    steps(
        round,
        batch -> {
          diagnosis
              .of(descent().weights(), List.of(descent().batch(batch)))
              .ifPresent(cause::append);
          return cause.isEmpty();
        });
    return cause.toString();
  }

  /** The round's loss, and the change of each variable times the loss's share. */
  Sums steps(AveragedDescent.Round round) {
    return steps(round, _ -> true);
  }

  private Sums steps(AveragedDescent.Round round, LongPredicate goesOn) {
    if (feed.rows() == 0) {
      return new Sums(0, 0, Map.of());
    }
    MiniBatchDescent own = descent();
    own.restore(FlatTensors.like(firstState, round.state(), precision));
    Tally tally = new Tally();
    for (int at = 0; at < round.rates().length; at++) {
      // A shard with fewer batches than the largest spreads them evenly over the epoch.
      long update = round.first() + at;
      long batch = update * own.stepsPerEpoch() / round.updatesPerEpoch();
      if (batch < (update + 1) * own.stepsPerEpoch() / round.updatesPerEpoch()) {
        if (!goesOn.test(batch)) {
          break;
        }
        own.update(batch, update, round.rates()[at], tally);
      }
    }
    Map<String, double[]> changes = FlatTensors.of(own.state(), precision);
    changes.forEach((name, end) -> {
      double[] start = round.state().get(name);
      Arrays.setAll(end, at -> (end[at] - (start == null ? 0 : start[at])) * tally.share);
    });
    return Sums.of(tally, changes);
  }

  private MiniBatchDescent descent() {
    if (descent == null) {
      descent = new MiniBatchDescent(task, feed);
      firstState = descent.state();
    }
    return descent;
  }

  private Map<String, Tensor> weights(Map<String, double[]> flat) {
    return FlatTensors.like(task.network().weights(), flat, precision);
  }
}
