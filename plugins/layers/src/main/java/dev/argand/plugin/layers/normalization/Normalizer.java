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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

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

  private static final Formula WHITENED =
      Whitening.OF_CENTRED.substitute("c", Formula.parse("z - mean"));
  private static final Formula WHITENED_IN_FRAME =
      Whitening.OF_CENTRED.substitute("c", Formula.parse("(z - mean) * conj(along) - i * offset"));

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
    return measure(x, mean(x, axes), Optional.of(pivot(x, axes)), axes);
  }

  /** Measured from one of the values, the mean of a constant is exact however large it is. */
  static Node mean(Node x, int... axes) {
    if (IntStream.of(axes).allMatch(axis -> x.shape().get(axis) == 1)) {
      return x;
    }
    Node pivot = pivot(x, axes);
    return x.minus(pivot).mean(axes).plus(pivot);
  }

  private static Node pivot(Node x, int[] axes) {
    Node first = x.detach();
    for (int axis : axes) {
      first = first.slice(axis, 0, 1);
    }
    return first;
  }

  /** The moments of one sample about zero. */
  Moments measureAboutZero(Node x, int... axes) {
    return measure(x, Node.constant(0), Optional.empty(), axes);
  }

  /**
   * Values near a line through the pivot are measured along and across it, since their variance
   * across it would otherwise be the small difference of large numbers.
   *
   * @param pivot one of the values, or nothing if the moments are about a fixed centre
   */
  private Moments measure(Node x, Node mean, Optional<Node> pivot, int[] axes) {
    UnaryOperator<Node> average = value -> value.mean(axes);
    if (!whitens) {
      return about(x, mean, average);
    }
    Node along =
        Node.map(
                "((z - pivot) * unit)^2",
                Map.of("z", x, "pivot", pivot.orElse(mean), "unit", Node.constant(unit)))
            .sum(axes)
            .map("where(abs(z) == 0, 1, phase(sqrt(z)))")
            .detach();
    Map<String, Node> values =
        Map.of("z", x, "mean", mean.detach(), "toUnits", along.conj().times(unit));
    List<Node> spread = new ArrayList<>(averages(COVARIANCE, values, average));
    Node offset =
        pivot.isPresent()
            ? averages(List.of("im(c)"), values, average).getFirst().detach()
            : Node.constant(0);
    spread.set(1, Node.map("across - offset^2", Map.of("across", spread.get(1), "offset", offset)));
    return new Moments(mean, spread, Optional.of(new Moments.Frame(along, offset.times(1 / unit))));
  }

  /** The moments about a centre that is either the mean of x or fixed. */
  Moments about(Node x, Node centre, UnaryOperator<Node> average) {
    // The spread is stationary at the mean, so that path has no gradient and needs no pass.
    Map<String, Node> values =
        Map.of("z", x, "mean", centre.detach(), "toUnits", Node.constant(unit));
    return new Moments(
        centre, averages(whitens ? COVARIANCE : POWER, values, average), Optional.empty());
  }

  /** The averages of formulas in c, the centred value in units. */
  private static List<Node> averages(
      List<String> formulas, Map<String, Node> values, UnaryOperator<Node> average) {
    return formulas.stream()
        .map(text -> Node.map(text.replace("(c)", "((z - mean) * toUnits)"), values))
        .map(average)
        .toList();
  }

  Node standardize(Node x, Moments moments) {
    Map<String, Node> values = new HashMap<>(Map.of("z", x, "mean", moments.mean()));
    Node eps = Node.constant(context.get(EPS) * squaredUnit());
    if (!whitens) {
      values.put("scale", inverseDeviation(moments.spread().getFirst().plus(eps)).times(unit));
      return Node.map("scale * (z - mean)", values);
    }
    values.putAll(Whitening.inverseRoot(moments, eps));
    values.computeIfPresent("scale", (_, scale) -> scale.times(unit));
    moments
        .frame()
        .ifPresent(frame -> {
          values.putAll(Map.of("along", frame.along(), "offset", frame.offset()));
          values.computeIfPresent("scale", (_, scale) -> scale.times(frame.along()));
        });
    return Node.map(moments.frame().isPresent() ? WHITENED_IN_FRAME : WHITENED, values);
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
