package dev.argand.plugin.layers.normalization;

import static dev.argand.core.spec.LayerSpecs.BatchNormSpec.MOMENTUM;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs.NormalizationSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Normalises each channel over the batch and space; prediction uses running statistics. */
public final class BatchNorm extends AbstractPlugin implements Layer {

  public BatchNorm() {
    super(
        "batch-norm",
        "Normalises each channel over the batch and space",
        NormalizationSpec.METHOD,
        NormalizationSpec.EPS,
        NormalizationSpec.AFFINE,
        MOMENTUM);
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.RUNNING_STATISTICS);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    Normalizer normalizer = new Normalizer(context, x.domain());
    Running running = Running.of(context, x, normalizer.whitens());
    Moments saved = running.moments(x.shape().rank(), normalizer.squaredUnit());
    Moments moments =
        context.measuresBatch() ? measure(context, normalizer, running, saved, x) : saved;
    return normalizer.finish(normalizer.standardize(x, moments), 1, true);
  }

  /**
   * The batch's moments, which the running ones follow. A batch that holds one value of a channel
   * has no spread: that value is normalised as in prediction, and its distance from the running
   * mean feeds the running variance.
   */
  private static Moments measure(
      LayerContext context, Normalizer normalizer, Running running, Moments saved, Node x) {
    int[] space = IntStream.range(1, x.shape().rank()).toArray();
    int positions = x.shape().from(1).size();
    Node count = Node.batchSize().times(positions);
    UnaryOperator<Node> average = value -> value.mean(space).meanOverBatch();
    BinaryOperator<Node> unlessAlone =
        (own, kept) ->
            positions > 1
                ? own
                : Node.map("where(n > 1, own, kept)", Map.of("n", count, "own", own, "kept", kept));
    Node sampleMeans = Normalizer.mean(x, space);
    Node rough = sampleMeans.meanOverBatch();
    // Without its rounding error, a channel that is constant gives zeros at any amplitude.
    Node mean = rough.plus(sampleMeans.minus(rough).meanOverBatch().detach());
    Moments batch = normalizer.about(x, unlessAlone.apply(rough, saved.mean()), average);
    Node toVariance = count.map("z / max(1, z - 1)").times(1 / normalizer.squaredUnit());
    running.follow(context, mean, Node.concat(0, batch.spread()).times(toVariance));
    List<Node> spread =
        IntStream.range(0, batch.spread().size())
            .mapToObj(row -> unlessAlone.apply(batch.spread().get(row), saved.spread().get(row)))
            .toList();
    return new Moments(unlessAlone.apply(mean, saved.mean()), spread, Optional.empty());
  }

  /** The saved statistics, under PyTorch's keys so that its weights load. */
  private record Running(Node mean, Node spread, Node steps) {
    static Running of(LayerContext context, Node x, boolean whitens) {
      int channels = x.shape().get(0);
      Initializer identity =
          (shape, _, _) -> Tensor.generateReal(shape, index -> index < 2 * channels ? 1 : 0);
      return new Running(
          context.state("running_mean", Shape.of(channels), x.domain(), Initializer.zeros()),
          whitens
              ? context.state("running_cov", Shape.of(3, channels), Domain.REAL, identity)
              : context.state("running_var", Shape.of(channels), Domain.REAL, identity),
          context.state("num_batches_tracked", Shape.SCALAR, Domain.REAL, Initializer.zeros()));
    }

    Moments moments(int rank, double squaredUnit) {
      Node centre = mean.withRank(rank);
      int rows = spread.shape().size() / mean.shape().size();
      Node table = spread.times(squaredUnit).reshape(mean.shape().prepend(rows));
      return new Moments(
          centre,
          IntStream.range(0, rows)
              .mapToObj(row -> table.slice(0, row, row + 1).reshape(centre.shape()))
              .toList(),
          Optional.empty());
    }

    void follow(LayerContext context, Node batchMean, Node unbiasedSpread) {
      context.track(mean, batchMean.reshape(mean.shape()), context.get(MOMENTUM));
      context.track(spread, unbiasedSpread.reshape(spread.shape()), context.get(MOMENTUM));
      context.update(steps, steps.map("z + 1"));
    }
  }
}
