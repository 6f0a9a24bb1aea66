package dev.argand.plugin.layers.shape;

import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import dev.argand.core.spec.LayerSpecs.Filling;
import dev.argand.core.spec.LayerSpecs.PadSpec;
import dev.argand.plugin.layers.sampling.SpatialAxes;
import java.util.ArrayList;
import java.util.List;

/** Extends space at its ends, as {@code torch.nn.functional.pad}. */
public final class Pad extends AbstractPlugin implements Layer {
  public Pad() {
    super(
        "pad",
        "Extends space at its ends",
        PadSpec.MARGIN,
        PadSpec.BEFORE,
        PadSpec.AFTER,
        PadSpec.MODE);
  }

  @Override
  public boolean givesWay() {
    return true;
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    Options options = context.options();
    if (options.isGiven(PadSpec.MARGIN)
        == (options.isGiven(PadSpec.BEFORE) || options.isGiven(PadSpec.AFTER))) {
      throw new ArgandException("give either 'margin', or 'before', 'after' or both");
    }
    Node padded = x;
    List<Reach> reaches = new ArrayList<>();
    for (int axis : SpatialAxes.spatial(x)) {
      int margin = context.perAxis(PadSpec.MARGIN).get(axis - 1);
      int before = margin + context.perAxis(PadSpec.BEFORE).get(axis - 1);
      int after = margin + context.perAxis(PadSpec.AFTER).get(axis - 1);
      Filling mode = context.perAxis(PadSpec.MODE).get(axis - 1);
      padded = extend(padded, axis, before, after, mode);
      reaches.add(
          switch (mode) {
            case ZEROS -> Reach.of(before, 0);
            case REFLECT -> Reach.of(before + 2 * after, before);
            case REPLICATE -> Reach.of(before + after, 0);
            case CIRCULAR -> new Reach(before, 0, 1, 1, before + after > 0);
          });
    }
    context.declare(Symmetry.NONE);
    context.declare(reaches);
    return padded;
  }

  /** One axis, extended. */
  public static Node extend(Node x, int axis, int before, int after, Filling mode) {
    if (mode == Filling.ZEROS || mode == Filling.CIRCULAR) {
      return x.pad(axis, before, after, mode == Filling.CIRCULAR);
    }
    int length = x.shape().get(axis);
    boolean reflects = mode == Filling.REFLECT;
    if (reflects && Math.max(before, after) >= length) {
      throw new ArgandException(
          "an axis of size %d is too short to reflect %d positions"
              .formatted(length, Math.max(before, after)));
    }
    List<Node> parts = new ArrayList<>(List.of(x));
    if (before > 0) {
      parts.addFirst(reflects ? x.stride(axis, before, before, -1) : x.stride(axis, 0, before, 0));
    }
    if (after > 0) {
      parts.add(
          reflects ? x.stride(axis, length - 2, after, -1) : x.stride(axis, length - 1, after, 0));
    }
    return Node.concat(axis, parts);
  }
}
