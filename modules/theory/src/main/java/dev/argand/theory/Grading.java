package dev.argand.theory;

import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Follows a {@link Law} through a graph of primitives, so it needs to know no layer. */
final class Grading {
  /** The grade of the number 0, which has every grade at once. */
  private static final double ZERO = Double.NEGATIVE_INFINITY;

  private record Use(Primitive.Elementwise map, List<Double> grades, Domain domain) {}

  private final Law law;
  private final Map<Use, Double> maps = new HashMap<>();

  private Grading(Law law) {
    this.law = law;
  }

  /** The grade of the last of the nodes, each of which follows its inputs. */
  static double of(Law law, List<Node> nodes) {
    Grading grading = new Grading(law);
    Map<Node, Double> grades = new HashMap<>();
    double grade = 0;
    for (Node node : nodes) {
      grade =
          grading.node(
              node,
              node.inputs().stream()
                  .map(input -> Objects.requireNonNull(grades.get(input)))
                  .toList());
      grades.put(node, grade);
    }
    return constantIfZero(grade);
  }

  private static double constantIfZero(double grade) {
    return grade == ZERO ? 0 : grade;
  }

  private double node(Node node, List<Double> inputs) {
    return switch (node.primitive()) {
      case Primitive.Input _ -> 1;
      case Primitive.Variable _, Primitive.Constant _, Primitive.BatchSize _ -> 0;
      case Primitive.Elementwise map ->
          maps.computeIfAbsent(
              new Use(
                  map, inputs, inputs.isEmpty() ? Domain.REAL : node.inputs().getFirst().domain()),
              this::map);
      case Primitive.View _, Primitive.Reshape _, Primitive.Sum _, Primitive.Detach _ ->
          inputs.getFirst();
      case Primitive.Concat _, Primitive.Scatter _ -> inputs.stream().reduce(ZERO, this::sum);
      case Primitive.Contract _, Primitive.Convolve _ ->
          product(inputs.getFirst(), inputs.getLast());
      case Primitive.Max _ -> extreme(inputs.getFirst(), inputs.getFirst());
      default -> node.isBatched() || inputs.stream().anyMatch(grade -> grade != 0) ? Law.LOST : 0;
    };
  }

  private double map(Use use) {
    Formula formula = use.map.formula();
    Map<Formula, Double> grades = new HashMap<>();
    double grade = 0;
    for (Formula term : formula.terms()) {
      grade =
          switch (term) {
            case Formula.Constant(double re, double im) -> re == 0 && im == 0 ? ZERO : 0;
            case Formula.Variable(String name) -> use.grades.get(use.map.names().indexOf(name));
            case Formula.Call call ->
                call(
                    call,
                    call.arguments().stream()
                        .map(part -> Objects.requireNonNull(grades.get(part)))
                        .toList());
          };
      grades.put(term, grade);
    }
    if (Double.isNaN(grade) && use.grades.size() == 1 && Double.isFinite(use.grades.getFirst())) {
      return law.throughDisguise(
          formula.substitute(use.map.names().getFirst(), Formula.z()),
          use.domain,
          use.grades.getFirst());
    }
    return grade;
  }

  private double call(Formula.Call call, List<Double> grades) {
    if (grades.stream().anyMatch(grade -> Double.isNaN(grade))) {
      return Law.LOST;
    }
    double a = grades.getFirst();
    double b = grades.getLast();
    return switch (call.op()) {
      case ADD, SUBTRACT -> sum(a, b);
      case NEGATE -> a;
      case MULTIPLY -> product(a, b);
      case DIVIDE -> product(a, power(b, -1));
      case POWER ->
          call.argument(1) instanceof Formula.Constant(double re, double im) && im == 0
              ? power(a, re)
              : constantIfZero(a) == 0 && constantIfZero(b) == 0 ? 0 : Law.LOST;
      case MAX, MIN -> extreme(a, b);
      case LESS, LESS_EQUAL, EQUAL, NOT_EQUAL -> Double.isNaN(extreme(a, b)) ? Law.LOST : 0;
      case AND, OR -> 0;
      case WHERE -> sum(grades.get(1), b);
      default -> function(call.op(), constantIfZero(a));
    };
  }

  private double function(Op op, double a) {
    return a == 0 ? 0 : law.function(op, a);
  }

  private double power(double a, double exponent) {
    return constantIfZero(a) == 0 || exponent == 0 ? 0 : law.power(a, exponent);
  }

  private double sum(double a, double b) {
    if (a == ZERO || b == ZERO) {
      return a == ZERO ? b : a;
    }
    return Double.isNaN(a + b) ? Law.LOST : law.sum(a, b);
  }

  private double product(double a, double b) {
    if (Double.isNaN(a + b)) {
      return Law.LOST;
    }
    return a == ZERO || b == ZERO ? ZERO : law.product(a, b);
  }

  private double extreme(double a, double b) {
    boolean invariant = constantIfZero(a) == 0 && constantIfZero(b) == 0;
    return invariant || law.keepsOrder() ? sum(a, b) : Law.LOST;
  }
}
