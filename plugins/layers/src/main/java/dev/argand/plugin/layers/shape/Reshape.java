package dev.argand.plugin.layers.shape;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Layer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import dev.argand.core.spec.LayerSpecs;
import java.util.Collections;
import java.util.List;

/** The same entries, in row-major order, under another shape. */
public final class Reshape extends AbstractPlugin implements Layer {
  public Reshape() {
    super("reshape", "The same entries under another shape", LayerSpecs.SHAPE);
  }

  @Override
  public boolean givesWay() {
    return true;
  }

  @Override
  public Node apply(LayerContext context, Node x) {
    List<Integer> sizes = context.get(LayerSpecs.SHAPE);
    int stated = Shape.of(sizes.stream().map(Math::abs).toList()).size();
    Shape shape =
        Shape.of(sizes.stream().map(size -> size < 0 ? x.shape().size() / stated : size).toList());
    if (shape.size() != x.shape().size()) {
      throw new ArgandException("the input " + x.shape() + " does not fit the shape " + sizes);
    }
    context.declare(Symmetry.NONE);
    context.declare(Collections.nCopies(x.shape().rank() - 1, Reach.ALL));
    return x.reshape(shape);
  }
}
