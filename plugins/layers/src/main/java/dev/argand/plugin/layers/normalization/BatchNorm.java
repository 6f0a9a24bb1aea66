package dev.argand.plugin.layers.normalization;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Option;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Normalises each channel over the batch and space; prediction uses running statistics. */
public final class BatchNorm extends AbstractPlugin implements Layer {
  private static final Option<Double> MOMENTUM =
      Option.number("momentum")
          .where(share -> share >= 0 && share <= 1, "a number from 0 to 1")
          .orElse(0.1);

  public BatchNorm() {
    super(
        "batch-norm",
        "Normalises each channel over the batch and space",
        Normalizer.METHOD,
        Normalizer.EPS,
        Normalizer.AFFINE,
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
    int[] space = IntStream.range(1, x.shape().rank()).toArray();
    Moments moments = running.moments(x.shape().rank());
    if (context.measuresBatch()) {
      moments = normalizer.measure(x, value -> value.mean(space).meanOverBatch());
      running.follow(context, moments, Node.batchSize().times(x.shape().from(1).size()));
    }
    return normalizer.finish(normalizer.standardize(x, moments), 1, true);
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

    Moments moments(int rank) {
      Node centre = mean.withRank(rank);
      int rows = spread.shape().size() / mean.shape().size();
      Node table = spread.reshape(mean.shape().prepend(rows));
      return new Moments(
          centre,
          IntStream.range(0, rows)
              .mapToObj(row -> table.slice(0, row, row + 1).reshape(centre.shape()))
              .toList());
    }

    void follow(LayerContext context, Moments batch, Node count) {
      double momentum = context.get(MOMENTUM);
      context.track(mean, batch.mean().reshape(mean.shape()), momentum);
      Node biased = Node.concat(0, batch.spread()).reshape(spread.shape());
      // One value says nothing about the spread.
      Node unbiased =
          Node.map(
              "where(n > 1, biased * (n / (n - 1)), old)",
              Map.of("old", spread, "biased", biased, "n", count));
      context.track(spread, unbiased, momentum);
      context.update(steps, steps.map("z + 1"));
    }
  }
}
