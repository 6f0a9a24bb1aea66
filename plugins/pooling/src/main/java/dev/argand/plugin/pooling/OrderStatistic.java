package dev.argand.plugin.pooling;

import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options;
import dev.argand.core.spec.LayerSpecs;
import java.util.Map;
import java.util.stream.IntStream;

/** The poolings that read real values by their rank. Of equal values, the later has the higher. */
public abstract class OrderStatistic extends Reduction {
  OrderStatistic(String name, String summary, Option<?>... options) {
    super(name, summary, options);
  }

  /** The part of the rising order, along its last axis, whose values are averaged. */
  abstract Node chosen(Options options, Node order);

  @Override
  public final boolean givesWay() {
    return true;
  }

  @Override
  public final Node reduce(Options options, Node values, int... axes) {
    Node top = real(values).detach().max(axes);
    int[] others =
        IntStream.range(0, values.shape().rank())
            .filter(axis -> IntStream.of(axes).noneMatch(pooled -> pooled == axis))
            .toArray();
    int count = values.shape().size() / top.shape().size();
    Node lines =
        values
            .permute(IntStream.concat(IntStream.of(others), IntStream.of(axes)).toArray())
            .reshape(Shape.of(top.shape().size(), count));
    Node mean = lines.gather(1, chosen(options, lines.sortOrder(1))).mean(1).reshape(top.shape());
    // A NaN sorts last, where a median would not see it.
    return takesLast()
        ? mean
        : Node.map("where(top == top, mean, top)", Map.of("top", top, "mean", mean));
  }

  /** Whether the last of the order is among the chosen. */
  abstract boolean takesLast();

  public static final class Median extends OrderStatistic {
    public Median() {
      super("median", "The middle one of real values; the lower of two");
    }

    @Override
    boolean takesLast() {
      return false;
    }

    @Override
    Node chosen(Options options, Node order) {
      return order.stride(1, (order.shape().get(1) - 1) / 2, 1, 1);
    }
  }

  public static final class TopK extends OrderStatistic {
    public TopK() {
      super("top-k", "The mean of the k largest real values", LayerSpecs.TOP_K);
    }

    @Override
    boolean takesLast() {
      return true;
    }

    @Override
    Node chosen(Options options, Node order) {
      int count = order.shape().get(1);
      return order.slice(1, Math.max(0, count - options.get(LayerSpecs.TOP_K)), count);
    }
  }
}
