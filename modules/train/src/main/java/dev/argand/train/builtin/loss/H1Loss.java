package dev.argand.train.builtin.loss;

import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Option;

/** The mean over the samples of the relative error in the Sobolev norm H¹, on the unit cube. */
public final class H1Loss extends AbstractPlugin implements Loss {
  public static final Option<Double> WEIGHT =
      Option.number("h1-weight").where(weight -> weight >= 0, "a number, 0 or more").orElse(1.0);

  public H1Loss() {
    super("h1", "The relative error of the values and their slopes", WEIGHT);
  }

  @Override
  public boolean givesWay() {
    return true;
  }

  @Override
  public Terms terms(Sample sample) {
    if (sample.target().shape().rank() < 2) {
      throw new ArgandException("h1 needs an output with a spatial axis; use relative-l2");
    }
    Node target = sample.masked(sample.target(), 0);
    Node peak = Peaks.ofAll(target);
    return Terms.ofSample(
        RelativeL2Loss.rootOfRatio(
            squaredNorm(sample, sample.masked(sample.error(), 0).over(peak)),
            squaredNorm(sample, target.over(peak))));
  }

  /** A slope is n times the difference of two neighbours that both count, of n along that axis. */
  private static Node squaredNorm(Sample sample, Node value) {
    Node counts = sample.masked(Node.constant(1).broadcastTo(value.shape().with(0, 1)), 0);
    Node total = sample.energy(value);
    for (int axis = 1; axis < value.shape().rank(); axis++) {
      int size = value.shape().get(axis);
      if (size > 1) {
        Node slopes =
            value
                .slice(axis, 1, size)
                .minus(value.slice(axis, 0, size - 1))
                .times(
                    counts
                        .slice(axis, 1, size)
                        .times(counts.slice(axis, 0, size - 1))
                        .times(counts.sum(axis)));
        total = total.plus(slopes.map("abs(z)^2").sumAll().times(sample.get(WEIGHT)));
      }
    }
    return total;
  }
}
