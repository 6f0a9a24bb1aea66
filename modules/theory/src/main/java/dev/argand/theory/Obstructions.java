package dev.argand.theory;

import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.core.plugin.Layer.Trait;
import dev.argand.core.plugin.Pooling;
import dev.argand.core.plugin.Reach;
import dev.argand.core.plugin.Symmetry;
import dev.argand.nn.Trace;
import dev.argand.nn.TracedLayer;
import dev.argand.nn.tracing.Grading;
import dev.argand.nn.tracing.Turn;
import dev.argand.theory.exact.Analysis;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Proofs that a family is not universal. Each holds for all weights, widths and depths. */
final class Obstructions {
  private static final Formula NEGATIVE_HALF = Formula.parse("i * im(z) - abs(re(z))");
  private static final Formula IMAGINARY_AXIS = Formula.parse("i * im(z)");

  private final Layout layout;
  private final Trace trace;
  private final List<Node> nodes;

  Obstructions(Layout layout) {
    this(layout, layout.trace().output());
  }

  Obstructions(Layout layout, Node value) {
    this.layout = layout;
    this.trace = layout.trace();
    this.nodes = Node.closure(List.of(value));
  }

  /** Each obstruction as a clause, computed only when it is asked for. */
  Stream<String> all() {
    return Stream.<Supplier<Optional<String>>>of(
            this::discardedInput,
            () -> rigidity().or(() -> DenseFamily.of(layout).flatMap(DenseFamily::obstruction)),
            this::unwantedSymmetry,
            this::unmixedAxis,
            this::unswappedPair,
            () -> layout.isClassifier() ? Optional.empty() : new OutputRange(layout).obstruction())
        .flatMap(test -> test.get().stream());
  }

  /** The first obstruction that is hardly ever meant: a dropped input, or no real nonlinearity. */
  Optional<String> unintended() {
    return unreadInput()
        .or(() -> trace.isChain() ? discardedInput() : Optional.empty())
        .or(() -> linearity(grade(Law.DEGREE)))
        .or(this::holomorphy);
  }

  private Optional<String> unreadInput() {
    return trace.inputs().entrySet().stream()
        .filter(input -> !nodes.contains(input.getValue()))
        .findFirst()
        .map(input -> "no output depends on the input '" + input.getKey() + "'");
  }

  private double grade(Grading.Rule law) {
    return Grading.of(law, nodes);
  }

  private boolean isComplex() {
    return trace.input().domain() == Domain.COMPLEX;
  }

  /** Families with spatial axes grow in depth, and their error is measured in the mean. */
  private boolean hasFixedDepth() {
    return trace.input().shape().rank() == 1 || DenseFamily.of(layout).isPresent();
  }

  private Optional<String> discardedInput() {
    long numbers = realNumbers(trace.input());
    for (TracedLayer layer : layout.layers()) {
      if (layer.parameterCount() > 0) {
        break;
      }
      if (realNumbers(layer.output()) < numbers) {
        return Optional.of(
            "%s keeps %d of the input's %d real numbers before anything is learned, so it discards %s"
                .formatted(
                    layer,
                    realNumbers(layer.output()),
                    numbers,
                    layer.input().domain() == layer.output().domain()
                        ? "a part of the input"
                        : "the phase or a part of each value"));
      }
      if (layer.input().equals(trace.input())
          && layer.activation().filter(function -> flattensAHalf(function.formula())).isPresent()) {
        return Optional.of(
            layer + " discards the input's negative real parts before anything is learned");
      }
    }
    return Optional.empty();
  }

  private boolean flattensAHalf(Formula activation) {
    Formula z = isComplex() ? Formula.z() : Formula.parse("re(z)");
    return Analysis.same(
        activation.substitute(
            "z", isComplex() ? NEGATIVE_HALF : Formula.parse("-abs(z)").substitute("z", z)),
        activation.substitute("z", isComplex() ? IMAGINARY_AXIS : Formula.of(0)));
  }

  private static long realNumbers(Node node) {
    return (long) node.shape().size() * node.domain().parts();
  }

  private Optional<String> rigidity() {
    double degree = grade(Law.DEGREE);
    if (degree <= 1) {
      return linearity(degree);
    }
    List<TracedLayer> body = layout.beforePooling();
    if (layout.endsWithPooling()
        && !body.isEmpty()
        && Grading.of(Law.DEGREE, Node.closure(List.of(body.getLast().output()))) <= 1) {
      return Optional.of("every layer before the pooling is affine, so more layers add nothing");
    }
    return holomorphy().or(() -> hasFixedDepth() ? boundedDegree(degree) : Optional.empty());
  }

  /**
   * Why linear combinations of a value's channels miss maps of even one position, in every class.
   */
  Optional<String> atAnyWidth() {
    double degree = grade(Law.DEGREE);
    return linearity(degree)
        .or(this::holomorphy)
        .or(() -> boundedDegree(degree))
        .or(this::shallowPolyharmonic)
        .or(() ->
            Optional.of(grade(Law.SCALING))
                .filter(Double::isFinite)
                .map(Obstructions::homogeneity));
  }

  private static Optional<String> linearity(double degree) {
    if (degree <= 1) {
      return Optional.of(
          degree == 0
              ? "the output does not depend on the input"
              : "every layer is affine, and so is the whole model");
    }
    return Optional.empty();
  }

  private Optional<String> holomorphy() {
    double holomorphy = isComplex() ? grade(Law.HOLOMORPHY) : Law.LOST;
    if (holomorphy > 0) {
      return Optional.of(
          (holomorphy == 1
                  ? "every layer is holomorphic, so the output is too and cannot approximate conj(z)"
                  : "the output is made of holomorphic functions and their conjugates, so it is harmonic and cannot approximate abs(z)^2")
              + " (Proposition 1.1, Theorem 1.4)");
    }
    return Optional.empty();
  }

  private static Optional<String> boundedDegree(double degree) {
    return Double.isFinite(degree)
        ? Optional.of(
            "at this depth the output is a polynomial of degree %.0f at most, however wide the layers (Theorem 1.4)"
                .formatted(degree))
        : Optional.empty();
  }

  /**
   * An affine function of polyharmonic functions of what is affine in the input is polyharmonic.
   */
  private Optional<String> shallowPolyharmonic() {
    if (!isComplex()) {
      return Optional.empty();
    }
    Map<Node, Double> degrees = Grading.all(Law.DEGREE, nodes, Set.of());
    Map<Node, Double> holomorphy = Grading.all(Law.HOLOMORPHY, nodes, Set.of());
    Set<Node> firstHidden =
        trace.steps().stream()
            .filter(step -> degrees.getOrDefault(step.input(), Law.LOST) == 1)
            .filter(step -> holomorphy.getOrDefault(step.input(), Law.LOST) == 1)
            .filter(step -> Hidden.of(step).filter(Hidden::isPolyharmonic).isPresent())
            .map(TracedLayer::output)
            .collect(Collectors.toSet());
    return Grading.all(Law.DEGREE, nodes, firstHidden).getOrDefault(nodes.getLast(), Law.LOST) <= 1
        ? Optional.of("the only hidden layer is polyharmonic, and so is the output (Theorem 1.3)")
        : Optional.empty();
  }

  private static String homogeneity(double power) {
    return power == 0
        ? "the output ignores the input's overall scale"
        : "with no biases and homogeneous activations, scaling the input only scales the output";
  }

  private Optional<String> unwantedSymmetry() {
    if (grade(Law.DEGREE) == 0) {
      return Optional.empty();
    }
    double rotation = isComplex() ? grade(Turn.ROTATION) : Law.LOST;
    if (Double.isFinite(rotation)) {
      return Optional.of(
          rotation == 0
              ? "the output ignores the input's overall phase: no bias sees it before a modulus discards it"
              : "no layer adds a constant to a value that carries the phase, so turning the input's phase only turns the output's");
    }
    double scaling = grade(Law.SCALING);
    if (Double.isFinite(scaling)) {
      return Optional.of(homogeneity(scaling));
    }
    double parity = grade(Turn.PARITY);
    if (Double.isFinite(parity)) {
      return Optional.of(
          "no bias breaks the symmetry between x and -x, so the output is an "
              + (parity == 0 ? "even" : "odd")
              + " function of the input");
    }
    return hasFixedDepth() && grade(Law.VANISHING) == 1
        ? Optional.of("with no biases, the output is 0 wherever the input is")
        : Optional.empty();
  }

  private Optional<String> unmixedAxis() {
    List<TracedLayer> body = layout.beforePooling();
    if (body.isEmpty() || !body.getLast().output().shape().from(1).equals(layout.space())) {
      return Optional.empty();
    }
    boolean pooled = body.size() < layout.layers().size();
    for (int axis = 0; axis < layout.space().rank(); axis++) {
      int length = layout.space().get(axis);
      Reach reach = body.getLast().field().get(axis);
      if (length == 1 || reach.period() != 1 || reach.outputs() != 1) {
        continue;
      }
      String where = " along spatial axis " + (axis + 1);
      if (reach.before() == 0
          && reach.after() == 0
          && (!pooled || poolingForgetsOrder(body, length))) {
        return Optional.of(
            "nothing mixes positions"
                + where
                + " (a kernel of 1), so "
                + (pooled ? "the output ignores their order" : "no output sees its neighbours")
                + " (Section 4.1)");
      }
      if (!pooled && !reach.wraps() && (reach.before() == 0 || reach.after() == 0)) {
        return Optional.of(
            "no output sees "
                + (reach.after() == 0 ? "a later" : "an earlier")
                + " position"
                + where);
      }
    }
    return Optional.empty();
  }

  private boolean poolingForgetsOrder(List<TracedLayer> body, int length) {
    // Two positions have no order but their shifts, unless each can also slide along another axis.
    return (length > 2 || layout.space().size() > length)
        && layout
            .pooling()
            .filter(pooling -> pooling.contains(Pooling.Property.PERMUTATION_INVARIANT))
            .isPresent()
        && body.stream()
            .allMatch(
                layer -> layer.symmetry() == Symmetry.EQUIVARIANT || layer.is(Trait.CONVOLUTION));
  }

  private Optional<String> unswappedPair() {
    return trace.input().shape().size() <= 2
            && trace.input().shape().get(0) == 1
            && trace.symmetry() == Symmetry.EQUIVARIANT
            && !isComplex()
            && !layout.layers().isEmpty()
            && layout.layers().stream().allMatch(layer -> layer.is(Trait.FLOW))
            && nodes.stream().anyMatch(node -> node.primitive() instanceof Primitive.Convolve)
        ? Optional.of(
            "with fewer than 3 entries a flow cannot reverse an order, so it cannot approximate -x (Theorem 2.3 needs 3)")
        : Optional.empty();
  }
}
