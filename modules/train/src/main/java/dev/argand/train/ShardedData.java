package dev.argand.train;

import dev.argand.core.Tensor;
import dev.argand.train.optim.Objective;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The loss over all shards of a cluster, in the classes and scales of the whole. */
final class ShardedData implements Objective {
  private final Cluster cluster;
  private final Task task;
  private final Shard.Survey survey;
  private final Shard.Whole whole;
  private double share = Double.NaN;

  /** A question for each shard's worker. */
  interface Query<R> extends Serializable {
    R of(ShardWorker worker);
  }

  ShardedData(Task given, Cluster cluster) {
    given.learned();
    Labels.Seen seen =
        given.loss().takesLabels()
            ? cluster.run(new Cluster.Job<>(Shard::labels, Labels.Seen::plus, 0))
            : Labels.Seen.NOTHING;
    List<String> classes =
        List.copyOf(new ExampleReader(given.network(), given.options(), seen).classes());
    this.cluster = cluster;
    this.survey =
        cluster.run(new Cluster.Job<>(shard -> shard.survey(classes), Shard.Survey::plus, 0));
    Preparation.requireRows("training", survey.rows());
    if (given.options().get(Keys.VALIDATION) > 0) {
      Preparation.requireRows("validation", survey.heldRows());
    }
    this.task = Preparation.measured(given, classes, survey.inputs(), survey.targets());
    this.whole = Shard.Whole.of(task.network());
  }

  Course course(int stepsPerRound) {
    Descent descent =
        Settings.of(task.network().model())
            .minimizer()
            .<Descent>map(minimizer -> new FullBatchDescent(task, minimizer, this, this::diagnose))
            .orElseGet(() -> new AveragedDescent(task, this, survey.steps(), stepsPerRound));
    return new Course(
        task,
        descent,
        survey.heldRows() > 0 ? Optional.of(this::validationLoss) : Optional.empty(),
        survey.rows() + " sample(s) or frame(s) in " + survey.shards() + " shard(s)",
        List.of(survey, stepsPerRound));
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

  private <R extends Serializable> R run(Query<R> query, Cluster.Job.Merge<R> merge, long numbers) {
    Shard.Whole known = whole;
    return cluster.run(new Cluster.Job<>(shard -> query.of(shard.worker(known)), merge, numbers));
  }

  private double validationLoss(Map<String, Tensor> weights) {
    Map<String, double[]> flat = FlatTensors.of(weights, task.run().precision());
    return sum(worker -> worker.validationLoss(flat), 0).tally().loss();
  }

  private Optional<String> diagnose(Map<String, Tensor> weights) {
    Map<String, double[]> flat = FlatTensors.of(weights, task.run().precision());
    return first(worker -> worker.diagnose(flat));
  }

  @Override
  public double loss(double[] weights) {
    Sums sums = sum(worker -> worker.loss(weights), 0);
    share = sums.share();
    return sums.tally().loss();
  }

  @Override
  public Slope slope(double[] weights) {
    Sums sums = sum(worker -> worker.gradient(weights), weights.length);
    share = sums.share();
    return sums.tally().slope(vector(sums));
  }

  @Override
  public double[][] curvature(double[] weights, long seed) {
    int size = weights.length;
    double all = share();
    long rows = survey.rows();
    double[] triangle =
        vector(sum(worker -> worker.curvature(weights, seed, all, rows), (long) size * size / 2));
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
      loss(WeightVector.of(task).pack(task.network().weights()));
    }
    return share;
  }
}
