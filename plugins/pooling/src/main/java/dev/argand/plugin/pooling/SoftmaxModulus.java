package dev.argand.plugin.pooling;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Pooling;
import dev.argand.core.spec.LayerSpecs;
import java.util.Map;
import java.util.Set;

/** A continuous step from the mean (beta = 0) towards the entry of largest modulus. */
public final class SoftmaxModulus extends AbstractPlugin implements Pooling {

  public SoftmaxModulus() {
    super(
        "softmax-modulus",
        "The entries weighted by the softmax of beta |z|",
        LayerSpecs.SOFTMAX_BETA);
  }

  /** Not Lipschitz: between the entries r and −r the slope grows with r. */
  @Override
  public Set<Property> properties() {
    return Set.of(Property.PERMUTATION_INVARIANT, Property.ONTO);
  }

  @Override
  public Node reduce(Options options, Node values, int... axes) {
    Node score = values.map("abs(z)").times(options.get(LayerSpecs.SOFTMAX_BETA));
    Node weight =
        Node.map("exp(score - top)", Map.of("score", score, "top", score.detach().max(axes)));
    // Dividing first makes a sole winner's share exactly 1, and the gradient of its score exactly
    // 0.
    return values.times(weight.over(weight.sum(axes))).sum(axes);
  }
}
