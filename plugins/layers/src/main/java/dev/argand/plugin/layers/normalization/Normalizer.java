package dev.argand.plugin.layers.normalization;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.plugin.Option;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What all normalisations share: removing given moments, then a learned gain and bias. */
public final class Normalizer {
  /** How the spread of complex values is removed. Real values are divided by their deviation. */
  public enum Method {
    WHITEN,
    MODULUS
  }

  public static final Option<Method> METHOD =
      Option.choice("method", Method.class).orElse(Method.WHITEN);
  public static final Option<Double> EPS =
      Option.number("eps").where(eps -> eps >= 1e-30, "a number from 1e-30").orElse(1e-5);
  static final Option<Boolean> AFFINE = Option.flag("affine").orElse(true);

  private static final Formula CENTRED = Formula.parse("z - mean");
  private static final Formula SCALED = Formula.parse("scale * c").substitute("c", CENTRED);

  // Folded into one matrix, the small term would be lost beside two that cancel on singular data.
  private static final Formula WHITENED =
      Formula.parse(
              "scale * (small * c + (ii * re(c) - ri * im(c) + i * (rr * im(c) - ri * re(c))))")
          .substitute("c", CENTRED);

  private final LayerContext context;
  private final Domain domain;
  private final boolean whitens;

  public Normalizer(LayerContext context, Domain domain) {
    this(context, domain, context.get(METHOD));
  }

  Normalizer(LayerContext context, Domain domain, Method method) {
    this.context = context;
    this.domain = domain;
    this.whitens = domain == Domain.COMPLEX && method == Method.WHITEN;
  }

  /** Layer normalisation with a gain and a bias, whose names start with {@code prefix}. */
  public Node overChannels(Node x, String prefix) {
    Node normal = standardize(x, measure(x, value -> value.mean(0)));
    return affine(normal, prefix, 1, true);
  }

  boolean whitens() {
    return whitens;
  }

  Moments measure(Node x, UnaryOperator<Node> average) {
    return Moments.about(average.apply(x), x, whitens, average);
  }

  Node standardize(Node x, Moments moments) {
    Map<String, Node> values = new HashMap<>(Map.of("z", x, "mean", moments.mean()));
    Node eps = Node.constant(context.get(EPS));
    if (whitens) {
      values.putAll(inverseRoot(moments.spread(), eps));
      return Node.map(WHITENED, values);
    }
    values.put("scale", moments.spread().getFirst().plus(eps).map("1 / sqrt(abs(z))"));
    return Node.map(SCALED, values);
  }

  /**
   * A 2 × 2 matrix V of trace 1 has the inverse root (adj V + s I) / (s √(1 + 2s)), with s = √det
   * V. Dividing by the trace first keeps the determinant from overflowing.
   */
  private static Map<String, Node> inverseRoot(List<Node> covariance, Node eps) {
    Node trace =
        Node.map(
            "rr + ii + 2 * eps",
            Map.of("rr", covariance.get(0), "ii", covariance.get(1), "eps", eps));
    Node rr = covariance.get(0).over(trace);
    Node ii = covariance.get(1).over(trace);
    Node ri = covariance.get(2).over(trace);
    Node floor = eps.over(trace);
    Node root =
        Node.map(
            "sqrt(abs(max(0, rr * ii - ri * ri) + floor * (1 - floor)))",
            Map.of("rr", rr, "ii", ii, "ri", ri, "floor", floor));
    Node scale =
        Node.map("1 / (s * sqrt(abs(trace * (1 + 2 * s))))", Map.of("s", root, "trace", trace));
    return Map.of("scale", scale, "small", root.plus(floor), "rr", rr, "ii", ii, "ri", ri);
  }

  /** The gain and bias if the user wants them; the first {@code channelAxes} axes are channels. */
  Node finish(Node normal, int channelAxes, boolean biased) {
    return context.get(AFFINE) ? affine(normal, "", channelAxes, biased) : normal;
  }

  private Node affine(Node normal, String prefix, int channelAxes, boolean biased) {
    Shape channels = Shape.of(normal.shape().toList().subList(0, channelAxes));
    Formula formula =
        Formula.parse(
            "weight * z" + (whitens ? " + conj_weight * conj(z)" : "") + (biased ? " + bias" : ""));
    Map<String, Node> values = new HashMap<>(Map.of("z", normal));
    for (String name : formula.variables()) {
      values.computeIfAbsent(
          name,
          _ ->
              context
                  .parameter(
                      prefix + name,
                      Shape.of(channels.size()),
                      domain,
                      Initializer.constant(name.equals("weight") ? 1 : 0))
                  .reshape(channels)
                  .withRank(normal.shape().rank()));
    }
    return Node.map(formula, values);
  }
}
