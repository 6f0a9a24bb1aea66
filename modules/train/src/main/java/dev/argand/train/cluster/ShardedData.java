package dev.argand.train.cluster;

import dev.argand.core.Tensor;
import dev.argand.train.graph.FlatTensors;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.Sums;
import dev.argand.train.graph.WeightVector;
import dev.argand.train.loader.Amplitudes;
import dev.argand.train.loader.ExampleReader;
import dev.argand.train.loader.Labels;
import dev.argand.train.loader.Preparation;
import dev.argand.train.loop.FullBatchLoop;
import dev.argand.train.loop.OptimizerLoop;
import dev.argand.train.loop.TrainingPlan;
import dev.argand.train.optim.Objective;
import dev.argand.train.settings.Keys;
import dev.argand.train.settings.Settings;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** The loss over all shards of a cluster, in the classes and scales of the whole. */
public final class ShardedData implements Objective {
  private final Shards cluster;
  private final Problem problem;
  private final ShardState.Survey survey;
  private final ShardState.Whole whole;
  private double share = Double.NaN;

  /** A question for each shard's worker. */
  interface Query<R> extends Serializable {
    R of(ShardWorker worker);
  }

  public ShardedData(Problem given, Shards cluster) {
    given.learned();
    Map<String, Labels.Seen> seen =
        given.settingsByOutput().values().stream().anyMatch(Settings::classifies)
            ? cluster.run(ShardState::labels, ExampleReader::merge, 0)
            : Map.of();
    Map<String, List<String>> classes = Map.copyOf(new ExampleReader(given, seen).classes());
    this.cluster = cluster;
    this.survey = cluster.run(shard -> shard.survey(classes), ShardState.Survey::plus, 0);
    Preparation.requireRows("training", survey.rows());
    if (given.settings().get(Keys.VALIDATION) > 0) {
      Preparation.requireRows("validation", survey.heldRows());
    }
    this.problem = Preparation.measured(given, classes, survey.inputs(), survey.targets());
    this.whole = ShardState.Whole.of(problem.network());
  }

  public TrainingPlan plan(int stepsPerRound) {
    Amplitudes amplitudes = new Amplitudes(problem, survey.inputs(), survey.targets());
    OptimizerLoop loop =
        problem.settings().isFullBatch()
            ? new FullBatchLoop(problem, this, this::diagnose, amplitudes)
            : new AveragingLoop(problem, this, survey.steps(), stepsPerRound);
    return new TrainingPlan(
        problem,
        loop,
        amplitudes,
        survey.heldRows() > 0 ? Optional.of(this::validation) : Optional.empty(),
        survey.rows() + " sample(s) or frame(s) in " + survey.shards() + " shard(s)",
        () -> digests() + " " + stepsPerRound,
        Optional.empty());
  }

  private Map<Integer, String> digests() {
    ShardState.Whole known = whole;
    return cluster.run(shard -> shard.digest(known), ShardedData::joined, 0);
  }

  @SuppressWarnings("NonApiType") // What a shard answers must be Serializable.
  private static TreeMap<Integer, String> joined(
      Map<Integer, String> some, Map<Integer, String> others) {
    TreeMap<Integer, String> all = new TreeMap<>(some);
    all.putAll(others);
    return all;
  }

  /** Adds up the shards' answers, each of about so many numbers. */
  Sums sum(Query<Sums> query, long numbers) {
    return run(query, Sums::plus, numbers);
  }

  /** The first answer that has any text. */
  Optional<String> first(Query<String> query) {
    return Optional.of(run(query, (one, other) -> one.isEmpty() ? other : one, 0))
        .filter(text -> !text.isEmpty());
  }

  private <R extends Serializable> R run(Query<R> query, Shards.Merge<R> merge, long numbers) {
    ShardState.Whole known = whole;
    return cluster.run(shard -> query.of(shard.worker(known)), merge, numbers);
  }

  private Sums validation(Map<String, Tensor> weights) {
    Map<String, double[]> flat = FlatTensors.of(weights, problem.run().precision());
    return sum(worker -> worker.validation(flat), 0);
  }

  private Optional<String> diagnose(Map<String, Tensor> weights) {
    Map<String, double[]> flat = FlatTensors.of(weights, problem.run().precision());
    return first(worker -> worker.diagnose(flat));
  }

  @Override
  public double loss(double[] weights) {
    Sums sums = sum(worker -> worker.loss(weights), 0);
    share = sums.weight();
    return sums.running().lossOfAll();
  }

  @Override
  public Slope slope(double[] weights) {
    Sums sums = sum(worker -> worker.gradient(weights), weights.length);
    share = sums.weight();
    return sums.running().slope(vector(sums));
  }

  @Override
  public double[][] curvature(double[] weights, long seed, long budget) {
    int size = weights.length;
    double all = share();
    long rows = survey.rows();
    double[] triangle =
        vector(
            sum(
                worker -> worker.curvature(weights, seed, budget, all, rows),
                (long) size * size / 2));
    double[][] matrix = new double[size][size];
    for (int row = 0, at = 0; row < size; at += size - row, row++) {
      System.arraycopy(triangle, at, matrix[row], row, size - row);
    }
    return matrix;
  }

  private static double[] vector(Sums sums) {
    return Objects.requireNonNull(sums.arrays().get(ShardWorker.VECTOR));
  }

  @Override
  public double share() {
    if (Double.isNaN(share)) {
      loss(WeightVector.of(problem).pack(problem.network().weights()));
    }
    return share;
  }
}
