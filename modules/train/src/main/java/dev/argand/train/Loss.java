package dev.argand.train;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Node;
import dev.argand.core.internal.Suggestions;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Options.PlainData;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A loss, as a ratio of two sums over the samples. The denominator depends on the data alone, so
 * batches, frames and machines add up exactly and the gradient needs no second pass.
 */
final class Loss {
  private static final String BINARY = "binary-cross-entropy";
  private static final String CATEGORICAL = "cross-entropy";
  private static final List<String> KNOWN =
      List.of("mse", "l1", "huber", "nmse", "relative-l2", CATEGORICAL, BINARY);
  static final String NAMES = String.join(", ", KNOWN);

  /** One sample's part of the numerator and of the denominator: real scalars. */
  record Terms(Node sum, Node share) {}

  private final Options options;
  private final String name;

  Loss(Options options) {
    this.options = options;
    this.name = PlainData.canonical(options.get(Keys.LOSS));
  }

  /** Accepts a name or a formula, and says what is wrong with anything else. */
  static boolean isKnown(String text) {
    if (!KNOWN.contains(PlainData.canonical(text))) {
      if (text.matches("[\\w-]*")) {
        throw Suggestions.unknown("loss", text, KNOWN);
      }
      Domain real = Domain.REAL;
      Formula formula = Formula.parse(text);
      formula.domain(Map.of("prediction", real, "target", real, "error", real));
      if (!formula.variables().contains("prediction") && !formula.variables().contains("error")) {
        throw new ArgandException("the loss '" + text + "' uses neither prediction nor error");
      }
    }
    return true;
  }

  static Node square(Node value) {
    return value.map(square(Formula.z(), value.domain()));
  }

  static Formula square(Formula value, Domain domain) {
    return domain == Domain.REAL
        ? value.times(value)
        : square(value.apply(Op.RE), Domain.REAL).plus(square(value.apply(Op.IM), Domain.REAL));
  }

  boolean isCategorical() {
    return name.equals(CATEGORICAL);
  }

  boolean isBinary() {
    return name.equals(BINARY);
  }

  boolean takesLabels() {
    return isCategorical() || isBinary();
  }

  /** Whether the numerator is the sum of |error|². */
  boolean isSquared() {
    return name.equals("mse") || name.equals("nmse");
  }

  /**
   * A label is a class index, or −1 to be ignored; cross-entropy has one channel of them. The mask
   * has one channel, and is 1 at the positions that count.
   */
  Terms terms(Node prediction, Node target, Optional<Node> mask) {
    if (takesLabels()) {
      checkLogits(prediction);
      Node labels =
          mask.map(kept -> Node.map("where(m > 0, t, -1)", Map.of("m", kept, "t", target)))
              .orElse(target);
      return isBinary() ? binary(prediction, labels) : categorical(prediction, labels);
    }
    Node error = prediction.minus(target);
    Node entries = entries(prediction.shape(), mask);
    return switch (name) {
      case "mse" -> new Terms(total(square(error), mask), entries);
      case "l1" -> new Terms(total(error.map("abs(z)"), mask), entries);
      case "huber" -> new Terms(total(huber(error), mask), entries);
      case "nmse" -> new Terms(total(square(error), mask), total(square(target), mask));
      case "relative-l2" ->
          new Terms(
              Node.map(
                  "where(e <= 0, 0, sqrt(abs(e / where(t > 0, t, 1))))",
                  Map.of("e", total(square(error), mask), "t", total(square(target), mask))),
              Node.constant(1));
      default -> new Terms(total(typed(prediction, target, error), mask), entries);
    };
  }

  void checkLogits(Node output) {
    if (output.domain() == Domain.COMPLEX) {
      throw new ArgandException(
          name + " takes real logits, but the output is complex; add a modulus or real layer");
    }
  }

  private Node huber(Node error) {
    return Node.map(
        "where(abs(e) <= d, abs(e) * abs(e) / 2, d * (abs(e) - d / 2))",
        Map.of("e", error, "d", Node.constant(options.get(Keys.HUBER_DELTA))));
  }

  private Node typed(Node prediction, Node target, Node error) {
    String text = options.get(Keys.LOSS);
    Node value = Node.map(text, Map.of("prediction", prediction, "target", target, "error", error));
    if (value.domain() == Domain.COMPLEX) {
      throw new ArgandException("the loss '" + text + "' can be complex; take abs or re of it");
    }
    return value;
  }

  private Terms categorical(Node logits, Node labels) {
    int classes = logits.shape().get(0);
    int rank = logits.shape().rank();
    Node shifted = logits.minus(logits.max(0).detach());
    Node surprise = shifted.map("exp(z)").sum(0).map("log(abs(z))").minus(shifted);
    Node weight = Node.constant(classWeights(classes)).withRank(rank);
    Map<String, Node> values =
        Map.of(
            "t",
            labels,
            "c",
            Node.range(classes).withRank(rank),
            "w",
            weight,
            "s",
            surprise,
            "e",
            Node.constant(options.get(Keys.LABEL_SMOOTHING)),
            "n",
            Node.constant(classes));
    return new Terms(
        Node.map("where(t < 0, 0, w * s * (where(t == c, 1 - e, 0) + e / n))", values).sumAll(),
        Node.map("where(t == c, w, 0)", values).sumAll());
  }

  private Terms binary(Node logits, Node labels) {
    Tensor weights = classWeights(2);
    Node smooth =
        Node.map(
            "t * (1 - e) + e / 2",
            Map.of("t", labels, "e", Node.constant(options.get(Keys.LABEL_SMOOTHING))));
    Map<String, Node> values =
        Map.of(
            "x",
            logits,
            "t",
            labels,
            "no",
            smooth.map("1 - z").times(weights.re(0)),
            "yes",
            smooth.times(weights.re(1)));
    // (|x| + x) / 2, unlike max(x, 0), has the right slope at 0.
    String entry = "(no + yes) * (abs(x) / 2 + log1p(exp(-abs(x)))) + (no - yes) * x / 2";
    return new Terms(
        Node.map("where(t < 0, 0, " + entry + ")", values).sumAll(),
        labels.map("where(z < 0, 0, 1)").sumAll());
  }

  private Tensor classWeights(int classes) {
    List<Double> given = options.get(Keys.CLASS_WEIGHTS);
    if (!given.isEmpty() && given.size() != classes) {
      throw new ArgandException(
          "class-weights has " + given.size() + " values, but there are " + classes + " classes");
    }
    return Tensor.generateReal(Shape.of(classes), at -> given.isEmpty() ? 1 : given.get(at));
  }

  private static Node entries(Shape shape, Optional<Node> mask) {
    return mask.map(kept -> kept.sumAll().times(shape.get(0))).orElse(Node.constant(shape.size()));
  }

  static Node total(Node value, Optional<Node> mask) {
    return mask.map(kept -> Node.map("where(m > 0, v, 0)", Map.of("m", kept, "v", value)))
        .orElse(value)
        .sumAll();
  }
}
