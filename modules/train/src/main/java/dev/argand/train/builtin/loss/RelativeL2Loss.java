package dev.argand.train.builtin.loss;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.AbstractPlugin;
import dev.argand.core.plugin.Loss;
import java.util.Map;

/** The mean over the samples of ‖error‖ / ‖target‖, or of ‖error‖ where the target is zero. */
public final class RelativeL2Loss extends AbstractPlugin implements Loss {
  public RelativeL2Loss() {
    super("relative-l2", "The mean of each sample's relative error");
  }

  @Override
  public Terms terms(Sample sample) {
    return Terms.ofSample(
        rootOfRatio(sample.energy(sample.error()), sample.energy(sample.target())));
  }

  /** The relative error from two energies, with a gradient of 0 where there is no error. */
  static Node rootOfRatio(Node error, Node target) {
    return Node.map(
        "where(error <= 0, 0, sqrt(abs(error / where(target > 0, target, 1))))",
        Map.of("error", error, "target", target));
  }
}
