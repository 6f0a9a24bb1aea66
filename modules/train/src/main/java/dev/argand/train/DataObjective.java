package dev.argand.train;

import com.google.common.collect.Iterables;
import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.Options.PlainData;
import dev.argand.nn.Trace.Mode;
import dev.argand.train.optim.Objective;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The loss over one machine's data. */
final class DataObjective implements Objective {
  /** Longer sums are finished in double precision. */
  private static final int ROWS_PER_RUN = 4096;

  final WeightVector vector;
  private final Task task;
  private final Feed feed;
  private final Program losses;
  private final Program gradients;
  private @Nullable Curvature curvature;
  private double share = Double.NaN;

  DataObjective(Task task, Feed feed) {
    this.task = task;
    this.feed = feed;
    this.vector = WeightVector.of(task);
    this.losses =
        task.program(Mode.PREDICTION, task.run(), pass -> pass.graph(List.of(), List.of()));
    this.gradients = task.program(Mode.TRAINING, task.run(), this::gradientGraph);
  }

  private Graph gradientGraph(Task.Pass pass) {
    for (Node node : Node.closure(List.of(pass.terms().sum()))) {
      if (node.primitive() instanceof Primitive.Noise
          || node.primitive() instanceof Primitive.BatchSum) {
        throw new ArgandException(
            PlainData.canonical(task.options().get(Keys.OPTIMIZER).name())
                + " needs a loss that is a fixed sum over the samples, so no dropout, batch"
                + " normalisation or augmentation; use adam with those");
      }
    }
    return pass.graph(pass.gradients(task.learned(pass.trace()).values()), List.of());
  }

  /** All rows in order; a pool is loaded when its first batch is reached. */
  private Iterable<Batch> batches() {
    List<Integer> pools = IntStream.range(0, feed.pools()).boxed().toList();
    return Iterables.concat(Iterables.transform(pools, this::batches));
  }

  private List<Batch> batches(int pool) {
    List<Tensor> data = feed.load(pool);
    int rows = feed.rows(pool);
    return IntStream.iterate(0, first -> first < rows, first -> first + ROWS_PER_RUN)
        .mapToObj(
            first -> new Batch(data, Math.min(ROWS_PER_RUN, rows - first), at -> first + at, 0))
        .toList();
  }

  Optional<String> diagnose(Map<String, Tensor> weights) {
    return new Diagnosis(task).of(weights, batches());
  }

  @Override
  public double loss(double[] weights) {
    return tally(vector.unpack(weights)).loss();
  }

  Tally tally(Map<String, Tensor> weights) {
    losses.set(weights);
    Tally tally = new Tally();
    batches().forEach(batch -> tally.add(losses.run(batch)));
    share = tally.share;
    return tally;
  }

  @Override
  public Slope slope(double[] weights) {
    double[] gradient = new double[weights.length];
    return addGradient(weights, gradient).slope(gradient);
  }

  /** Adds the gradient of the loss's numerator. */
  Tally addGradient(double[] weights, double[] gradient) {
    gradients.set(vector.unpack(weights));
    Tally tally = new Tally();
    for (Batch batch : batches()) {
      List<Tensor.Builder> outputs = gradients.run(batch);
      tally.add(outputs);
      vector.addTo(gradient, outputs);
    }
    share = tally.share;
    return tally;
  }

  @Override
  public double[][] curvature(double[] weights, long seed) {
    return curvature(weights, seed, share(), feed.rows());
  }

  /** These data's part of the matrix of a whole that has the given share and rows. */
  double[][] curvature(double[] weights, long seed, double wholeShare, long wholeRows) {
    if (curvature == null) {
      curvature = new Curvature(task, feed, vector);
    }
    return curvature.at(weights, seed, Tally.ratio(2, wholeShare), wholeRows);
  }

  @Override
  public double share() {
    if (Double.isNaN(share)) {
      tally(Map.of());
    }
    return share;
  }
}
