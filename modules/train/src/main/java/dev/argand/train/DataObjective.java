package dev.argand.train;

import com.google.common.collect.Iterables;
import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.PlainData;
import dev.argand.nn.Mode;
import dev.argand.train.optim.Objective;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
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
    this.vector = new WeightVector(task.learned(), task.run().precision());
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
  Iterable<Batch> batches() {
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

  @Override
  public double loss(double[] weights) {
    return loss(vector.unpack(weights));
  }

  double loss(Map<String, Tensor> weights) {
    losses.set(weights);
    Tally tally = new Tally();
    batches().forEach(batch -> tally.add(losses.run(batch)));
    share = tally.share;
    return tally.loss();
  }

  @Override
  public Slope slope(double[] weights) {
    gradients.set(vector.unpack(weights));
    Tally tally = new Tally();
    double[] gradient = new double[weights.length];
    for (Batch batch : batches()) {
      List<Tensor.Builder> outputs = gradients.run(batch);
      tally.add(outputs);
      vector.addTo(gradient, outputs);
    }
    share = tally.share;
    Arrays.setAll(gradient, at -> Tally.ratio(gradient[at], tally.share));
    return new Slope(tally.loss(), gradient);
  }

  @Override
  public double[][] curvature(double[] weights, long seed) {
    if (curvature == null) {
      curvature = new Curvature(task, feed, vector);
    }
    return curvature.at(weights, seed, Tally.ratio(2, share()));
  }

  @Override
  public double share() {
    if (Double.isNaN(share)) {
      loss(Map.of());
    }
    return share;
  }
}
