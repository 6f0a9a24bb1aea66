package dev.argand.plugin.pooling;

import dev.argand.core.Domain;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Pooling;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The entry of largest modulus, then of largest real part, then of largest imaginary part. */
public final class MaxModulus extends AbstractPlugin implements Pooling {
  public MaxModulus() {
    super("max-modulus", "The entry of largest modulus, with its phase");
  }

  @Override
  public Set<Property> properties() {
    return Set.of(Property.PERMUTATION_INVARIANT, Property.ONTO);
  }

  @Override
  public Node reduce(Options options, Node values, int... axes) {
    Node modulus = values.detach().map("abs(z)");
    Map<String, Node> known = new HashMap<>();
    known.put("z", values);
    known.put("out", Node.constant(Double.NEGATIVE_INFINITY));
    known.put("r", modulus);
    known.put("top", modulus.max(axes));
    Node realParts = Node.map("where(r < top, out, re(z))", known);
    if (values.domain() == Domain.REAL) {
      return realParts.max(axes);
    }
    known.put("x", realParts.detach());
    known.put("right", realParts.detach().max(axes));
    Node imaginaryParts = Node.map("where(x < right, out, im(z))", known);
    known.put("y", imaginaryParts.detach());
    known.put("b", imaginaryParts.max(axes));
    // The real part is found again among the final winners, so that only they share its gradient.
    known.put("a", Node.map("where(y < b, out, re(z))", known).max(axes));
    // A modulus that is not a number stays visible.
    return Node.map("where(top >= 0, a + i * b, top)", known);
  }
}
