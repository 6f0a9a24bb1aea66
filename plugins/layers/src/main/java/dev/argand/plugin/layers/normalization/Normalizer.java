package dev.argand.plugin.layers.normalization;

import static dev.argand.core.spec.LayerSpecs.NormalizationSpec.AFFINE;
import static dev.argand.core.spec.LayerSpecs.NormalizationSpec.EPS;
import static dev.argand.core.spec.LayerSpecs.NormalizationSpec.METHOD;

import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.LayerContext;
import dev.argand.core.spec.LayerSpecs.Spread;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What all normalisations share: measuring moments, removing them, then a learned gain and bias.
 *
 * <p>Values are multiplied by a small power of two, the unit, before they are squared. That changes
 * no digit, and trades the range far below eps, which cannot matter, for room at large amplitudes.
 */
public final class Normalizer {

  private static final double LEAST_UNIT = 0x1p-20;
  private static final double LEAST_VARIANCE = 1e-30;
  private static final List<String> POWER = List.of("re(c)^2 + im(c)^2");
  private static final List<String> COVARIANCE = List.of("re(c)^2", "im(c)^2", "re(c) * im(c)");

  private final LayerContext context;
  private final Domain domain;
  private final boolean whitens;
  private final double unit;

  public Normalizer(LayerContext context, Domain domain) {
    this(context, domain, context.get(METHOD));
  }

  Normalizer(LayerContext context, Domain domain, Spread method) {
    this.context = context;
    this.domain = domain;
    this.whitens = domain == Domain.COMPLEX && method == Spread.WHITEN;
    double allowed = Math.sqrt(LEAST_VARIANCE / context.get(EPS));
    this.unit = Math.max(LEAST_UNIT, Math.scalb(1.0, Math.getExponent(allowed)));
  }

  /** Layer normalisation with a gain and perhaps a bias, whose names start with {@code prefix}. */
  public Node overChannels(Node x, String prefix, boolean biased) {
    return affine(standardize(x, measure(x, 0)), prefix, 1, biased);
  }

  boolean whitens() {
    return whitens;
  }

  /** The factor between a variance and the same in {@link Moments}. */
  double squaredUnit() {
    return unit * unit;
  }

  /** The moments of one sample over some axes. */
  Moments measure(Node x, int... axes) {
    // Measured from one of the values, the mean of a constant is exact however large it is.
    Node pivot = x.detach();
    for (int axis : axes) {
      pivot = pivot.slice(axis, 0, 1);
    }
    return measure(x, x.minus(pivot).mean(axes).plus(pivot), pivot, axes);
  }

  /** The moments of one sample about zero. */
  Moments measureAboutZero(Node x, int... axes) {
    return measure(x, Node.constant(0), Node.constant(0), axes);
  }

  /**
   * Values near a line through the pivot are measured along and across it, since their variance
   * across it would otherwise be the small difference of large numbers.
   */
  private Moments measure(Node x, Node mean, Node pivot, int[] axes) {
    Optional<Node> direction = Optional.empty();
    if (whitens) {
      Node squares =
          Node.map(
              "((z - pivot) * unit)^2",
              Map.of("z", x.detach(), "pivot", pivot, "unit", Node.constant(unit)));
      direction = Optional.of(squares.sum(axes).map("where(abs(z) == 0, 1, phase(sqrt(z)))"));
    }
    return about(x, mean, direction, value -> value.mean(axes));
  }

  /** The moments about a centre that is either the mean of x or fixed. */
  Moments about(Node x, Node centre, Optional<Node> direction, UnaryOperator<Node> average) {
    // The spread is stationary at the mean, so that path has no gradient and needs no pass.
    Map<String, Node> values =
        Map.of("z", x, "mean", centre.detach(), "toUnits", toUnits(direction));
    Formula centred = Formula.parse("(z - mean) * toUnits");
    List<Node> spread =
        (whitens ? COVARIANCE : POWER)
            .stream()
                .map(product -> Node.map(Formula.parse(product).substitute("c", centred), values))
                .map(average)
                .toList();
    return new Moments(centre, spread, direction);
  }

  private Node toUnits(Optional<Node> direction) {
    return direction.map(along -> along.conj().times(unit)).orElseGet(() -> Node.constant(unit));
  }

  Node standardize(Node x, Moments moments) {
    Map<String, Node> values = new HashMap<>(Map.of("z", x, "mean", moments.mean()));
    Node eps = Node.constant(context.get(EPS) * squaredUnit());
    if (!whitens) {
      values.put("scale", inverseDeviation(moments.spread().getFirst().plus(eps)).times(unit));
      return Node.map("scale * (z - mean)", values);
    }
    values.putAll(Whitening.inverseRoot(moments, eps));
    Node fromUnits =
        moments.direction().map(along -> along.times(unit)).orElseGet(() -> Node.constant(unit));
    values.computeIfPresent("scale", (_, scale) -> scale.times(fromUnits));
    moments.direction().ifPresent(along -> values.put("along", along));
    String centred = moments.direction().isPresent() ? "(z - mean) * conj(along)" : "z - mean";
    return Node.map(Whitening.OF_CENTRED.substitute("c", Formula.parse(centred)), values);
  }

  /**
   * A variance that overflowed gives no zeros, which would pass for a result, but stays infinite.
   */
  private static Node inverseDeviation(Node variance) {
    return Node.map(
        "where(variance < infinity, 1 / sqrt(abs(variance)), variance)",
        Map.of("variance", variance, "infinity", Node.constant(Double.POSITIVE_INFINITY)));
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
