package dev.argand.plugin.layers.normalization;

import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import java.util.List;
import java.util.Map;

/**
 * Multiplies values by the inverse root of their 2 × 2 covariance V.
 *
 * <p>For V of trace 1 that root is (adj V + s I) / (s √(1 + 2s)), with s = √det V. When the values
 * lie on a line, the determinant and the component across the line both cancel to rounding errors,
 * and their quotient would be of order 1. So the diagonal is raised until the determinant stands
 * clear of those errors, unless eps or the data already see to that.
 */
final class Whitening {
  /**
   * The centred value c times the root. Folded into one matrix, the small term would be lost beside
   * two that cancel on a line.
   */
  static final Formula OF_CENTRED =
      Formula.parse(
          "scale * (small * c + (ii * re(c) - ri * im(c) + i * (rr * im(c) - ri * re(c))))");

  /** How many roundings wide a line must be to count as more than a line, once it is turned. */
  private static final int LEAST_WIDTH = 128;

  private Whitening() {}

  /** The values that {@link #OF_CENTRED} names, apart from c. */
  static Map<String, Node> inverseRoot(Moments moments, Node eps) {
    List<Node> covariance = moments.spread();
    Node trace =
        Node.map(
            "rr + ii + 2 * eps",
            Map.of("rr", covariance.get(0), "ii", covariance.get(1), "eps", eps));
    Node rr = covariance.get(0).over(trace);
    Node ii = covariance.get(1).over(trace);
    Node ri = covariance.get(2).over(trace);
    Node determinant = Node.map("max(0, rr * ii - ri * ri)", Map.of("rr", rr, "ii", ii, "ri", ri));
    Node width = Node.constant(moments.frame().isPresent() ? LEAST_WIDTH : 0);
    Node noise =
        Node.map(
            "4 * rounding * rr * ii + (width * rounding)^2",
            Map.of("rr", rr, "ii", ii, "rounding", rounding(), "width", width));
    Node floor =
        Node.map(
            "max(given, lacking)",
            Map.of("given", eps.over(trace), "lacking", noise.minus(determinant).detach()));
    Node root =
        Node.map(
            "sqrt(abs(determinant + floor * (1 - floor)))",
            Map.of("determinant", determinant, "floor", floor));
    Node scale =
        Node.map("1 / (s * sqrt(abs(trace * (1 + 2 * s))))", Map.of("s", root, "trace", trace));
    return Map.of("scale", scale, "small", root.plus(floor), "rr", rr, "ii", ii, "ri", ri);
  }

  /** The relative error of one operation. A graph has no precision, but its arrays are rounded. */
  private static Node rounding() {
    return Node.map(
        "where(nearlyOne == 1, single, double)",
        Map.of(
            "nearlyOne", Node.constant(Tensor.real(Shape.SCALAR, 1 + 0x1p-30)),
            "single", Node.constant(0x1p-24),
            "double", Node.constant(0x1p-53)));
  }
}
