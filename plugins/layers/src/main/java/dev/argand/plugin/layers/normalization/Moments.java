package dev.argand.plugin.layers.normalization;

import dev.argand.core.graph.Node;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The statistics that a normalisation removes. Each broadcasts over the values.
 *
 * @param mean the centre
 * @param spread the mean |z − centre|²; or, for whitening, the variances of the real and of the
 *     imaginary part and their covariance
 */
record Moments(Node mean, List<Node> spread) {
  private static final List<String> POWER = List.of("re(z - mean)^2 + im(z - mean)^2");
  private static final List<String> COVARIANCE =
      List.of("re(z - mean)^2", "im(z - mean)^2", "re(z - mean) * im(z - mean)");

  /** The moments of x about a centre that is either its mean or fixed. */
  static Moments about(Node mean, Node x, boolean whiten, UnaryOperator<Node> average) {
    // The spread is stationary at the mean, so that path has no gradient and needs no pass.
    Map<String, Node> values = Map.of("z", x, "mean", mean.detach());
    return new Moments(
        mean,
        (whiten ? COVARIANCE : POWER)
            .stream().map(product -> average.apply(Node.map(product, values))).toList());
  }
}
