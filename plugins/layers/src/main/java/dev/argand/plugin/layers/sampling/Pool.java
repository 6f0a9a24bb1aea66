package dev.argand.plugin.layers.sampling;

import static dev.argand.core.spec.LayerSpecs.PoolSpec.OPERATOR;
import static dev.argand.core.spec.LayerSpecs.PoolSpec.PADDING;
import static dev.argand.core.spec.LayerSpecs.PoolSpec.STRIDE;
import static dev.argand.core.spec.LayerSpecs.PoolSpec.WINDOW;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Pooling;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Registry.Configured;
import dev.argand.core.plugin.Symmetry;
import dev.argand.core.spec.LayerSpecs.Padding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Applies a {@link Pooling} to each channel, over all of space or over sliding windows. */
public final class Pool extends AbstractPlugin implements Layer {

  public Pool() {
    super(
        "pool", "A pooling over all of space, or over windows", OPERATOR, WINDOW, STRIDE, PADDING);
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.POOLING);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    Configured<Pooling> pooling = context.registry().pooling(context.get(OPERATOR));
    int[] space = SpatialAxes.spatial(x);
    if (context.options().isGiven(WINDOW)) {
      Node windows = windows(context, x);
      int[] within = IntStream.of(space).map(axis -> axis + space.length).toArray();
      return reduce(pooling, windows, within);
    }
    if (context.options().isGiven(STRIDE) || context.options().isGiven(PADDING)) {
      throw new ArgandException("'stride' and 'padding' need a 'window'");
    }
    boolean orderless =
        pooling.plugin().properties().contains(Pooling.Property.PERMUTATION_INVARIANT);
    context.declare(orderless ? Symmetry.INVARIANT : Symmetry.NONE);
    context.declare(Collections.nCopies(space.length, Reach.ALL));
    return reduce(pooling, x, space);
  }

  private static Node windows(LayerContext context, Node x) {
    List<Integer> window = context.perAxis(WINDOW);
    List<Integer> stride = context.options().isGiven(STRIDE) ? context.perAxis(STRIDE) : window;
    Node padded = x;
    boolean equivariant = true;
    List<Reach> reaches = new ArrayList<>();
    for (int axis = 0; axis < window.size(); axis++) {
      int reach = window.get(axis) - 1;
      boolean wraps = reach > 0 && context.perAxis(PADDING).get(axis) == Padding.CIRCULAR;
      int before = wraps ? reach / 2 : 0;
      padded = wraps ? padded.pad(axis + 1, before, reach - before, true) : padded;
      equivariant &= stride.get(axis) == 1 && (wraps || reach == 0);
      reaches.add(new Reach(before, reach - before, stride.get(axis), 1, wraps));
    }
    context.declare(equivariant ? Symmetry.EQUIVARIANT : Symmetry.NONE);
    context.declare(reaches);
    return padded.windows(window, stride);
  }

  /** Reduces the trailing axes and drops them. */
  private static Node reduce(Configured<Pooling> pooling, Node values, int[] axes) {
    Shape kept = Shape.of(values.shape().toList().subList(0, axes[0]));
    Node pooled = pooling.plugin().reduce(pooling.options(), values, axes);
    if (pooled.shape().size() != kept.size()) {
      throw new ArgandException(
          "the pooling '%s' must reduce axes %s of %s, but gave %s"
              .formatted(
                  pooling.plugin().name(), Arrays.toString(axes), values.shape(), pooled.shape()));
    }
    return pooled.reshape(kept);
  }
}
