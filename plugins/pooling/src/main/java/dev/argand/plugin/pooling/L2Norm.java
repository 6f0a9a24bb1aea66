package dev.argand.plugin.pooling;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Pooling;
import java.util.Map;
import java.util.Set;

/** The 2-norm, a real value. */
public final class L2Norm extends AbstractPlugin implements Pooling {
  public L2Norm() {
    super("l2-norm", "The root of the sum of |z|^2, a real value");
  }

  @Override
  public Set<Property> properties() {
    return Set.of(Property.LIPSCHITZ, Property.PERMUTATION_INVARIANT);
  }

  @Override
  public Node reduce(Options options, Node values, int... axes) {
    // Dividing by the largest part keeps the squares from overflowing and from vanishing.
    Node scale =
        values.detach().map("max(abs(re(z)), abs(im(z)))").max(axes).map("where(z > 0, z, 1)");
    Node squares =
        Node.map("(re(z) / scale)^2 + (im(z) / scale)^2", Map.of("z", values, "scale", scale))
            .sum(axes);
    return Node.map(
        "where(squares <= 0, 0, scale * sqrt(squares))",
        Map.of("squares", squares, "scale", scale));
  }
}
