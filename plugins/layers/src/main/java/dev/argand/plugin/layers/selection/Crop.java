package dev.argand.plugin.layers.selection;

import static dev.argand.core.spec.LayerSpecs.CropSpec.MARGIN;
import static dev.argand.core.spec.LayerSpecs.CropSpec.SIZE;
import static dev.argand.core.spec.LayerSpecs.CropSpec.START;

import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Reach;
import dev.argand.plugin.layers.sampling.SpatialAxes;
import java.util.ArrayList;
import java.util.List;

/** Cuts a box out of space: one of a given size, or all but a margin. */
public final class Crop extends AbstractPlugin implements Layer {

  public Crop() {
    super("crop", "A box of a given size, or all but a margin", SIZE, START, MARGIN);
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    Options options = context.options();
    boolean byMargin = options.isGiven(MARGIN);
    if (byMargin == options.isGiven(SIZE) || (byMargin && options.isGiven(START))) {
      throw new ArgandException("give either 'size', perhaps with 'start', or 'margin'");
    }
    Node box = x;
    List<Reach> reaches = new ArrayList<>();
    for (int axis : SpatialAxes.spatial(x)) {
      int length = x.shape().get(axis);
      int size =
          byMargin
              ? length - 2 * context.perAxis(MARGIN).get(axis - 1)
              : context.perAxis(SIZE).get(axis - 1);
      int start =
          options.isGiven(START) ? context.perAxis(START).get(axis - 1) : (length - size) / 2;
      if (size < 1 || size > length - start || size > length) {
        throw new ArgandException("the box does not fit in the input " + x.shape());
      }
      box = box.slice(axis, start, start + size);
      // A box of fixed size moves with the input's length, so no window can stand for the whole.
      reaches.add(byMargin ? Reach.of(0, length - size) : Reach.ALL);
    }
    context.declare(reaches);
    return box;
  }
}
