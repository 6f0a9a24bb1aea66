package dev.argand.nn.tracing;

import com.google.common.collect.Streams;
import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Follows a {@link Rule} through a graph of primitives, so it needs to know no layer. */
public final class Grading {
  /**
   * A property of a function of the model's input that some operations pass on, whatever the
   * weights. It is held as a grade: 1 for the input itself, 0 for a constant, {@link #LOST} once it
   * may fail.
   */
  public interface Rule {
    double LOST = Double.NaN;

    default double sum(double a, double b) {
      return a == b ? a : LOST;
    }

    default double product(double a, double b) {
      return a + b;
    }

    /** The grade of a power of a value whose grade is not 0. */
    default double power(double a, double exponent) {
      return exponent % 1 == 0 ? a * exponent : LOST;
    }

    /** The grade of a function of a value whose grade is not 0. */
    double function(Op op, double a);

    /** Whether comparisons between values of one grade come out the same for all related inputs. */
    default boolean keepsOrder() {
      return false;
    }

    /** A second look at a formula in z that seemed to lose the property. */
    default double throughDisguise(Formula formula, Domain domain, double a) {
      return LOST;
    }
  }

  /** The grade of the number 0, which has every grade at once. */
  private static final double ZERO = Double.NEGATIVE_INFINITY;

  private record Use(Primitive.Elementwise map, List<Double> grades, Domain domain) {}

  private final Rule law;
  private final Map<Use, Double> maps = new HashMap<>();

  private Grading(Rule law) {
    this.law = law;
  }

  /** The grade of the last of the nodes, each of which follows its inputs. */
  public static double of(Rule law, List<Node> nodes) {
    return all(law, nodes, Set.of()).getOrDefault(nodes.getLast(), 0.0);
  }

  /** The grade of each node, where those {@code given} count as inputs. */
  public static Map<Node, Double> all(Rule law, List<Node> nodes, Set<Node> given) {
    Map<Node, Double> grades = new HashMap<>();
    given.forEach(node -> grades.put(node, 1.0));
    new Grading(law)
        .gradeAll(nodes.stream().filter(node -> !given.contains(node)).toList(), grades);
    grades.replaceAll((_, grade) -> constantIfZero(grade));
    return grades;
  }

  /** Adds the grades of the nodes to those of a scan's arguments, if they are a body. */
  private void gradeAll(List<Node> nodes, Map<Node, Double> grades) {
    for (Node node : nodes) {
      if (node.primitive() instanceof Primitive.ScanResult result) {
        Node loop = node.inputs().getFirst();
        grades.put(
            node,
            scanned((Primitive.Scan) loop.primitive(), result, gradesOf(loop.inputs(), grades)));
      } else if (!(node.primitive() instanceof Primitive.Argument)) {
        grades.put(node, node(node, gradesOf(node.inputs(), grades)));
      }
    }
  }

  private static List<Double> gradesOf(List<Node> nodes, Map<Node, Double> grades) {
    return nodes.stream().map(node -> Objects.requireNonNull(grades.get(node))).toList();
  }

  /** Follows the steps until the carries' grades no longer change. */
  private double scanned(Primitive.Scan scan, Primitive.ScanResult result, List<Double> inputs) {
    List<Node> body =
        Node.closure(Stream.concat(scan.next().stream(), Stream.of(result.value())).toList());
    Map<Node, Double> grades = new HashMap<>();
    Streams.forEachPair(scan.arguments().stream(), inputs.stream(), grades::put);
    double ofAllSteps = ZERO;
    boolean changes = true;
    for (int step = 0; step < scan.steps() && changes; step++) {
      gradeAll(body, grades);
      ofAllSteps = sum(ofAllSteps, grades.getOrDefault(result.value(), ZERO));
      List<Double> next = gradesOf(scan.next(), grades);
      changes = !next.equals(gradesOf(scan.carries(), grades));
      Streams.forEachPair(scan.carries().stream(), next.stream(), grades::put);
    }
    return result.kind() == Primitive.ScanResult.Kind.LAST
        ? grades.getOrDefault(result.value(), ZERO)
        : ofAllSteps;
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
      default -> node.isBatched() || inputs.stream().anyMatch(grade -> grade != 0) ? Rule.LOST : 0;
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
      return Rule.LOST;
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
              : constantIfZero(a) == 0 && constantIfZero(b) == 0 ? 0 : Rule.LOST;
      case MAX, MIN -> extreme(a, b);
      case LESS, LESS_EQUAL, EQUAL, NOT_EQUAL -> Double.isNaN(extreme(a, b)) ? Rule.LOST : 0;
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
    return Double.isNaN(a + b) ? Rule.LOST : law.sum(a, b);
  }

  private double product(double a, double b) {
    if (Double.isNaN(a + b)) {
      return Rule.LOST;
    }
    return a == ZERO || b == ZERO ? ZERO : law.product(a, b);
  }

  private double extreme(double a, double b) {
    boolean invariant = constantIfZero(a) == 0 && constantIfZero(b) == 0;
    return invariant || law.keepsOrder() ? sum(a, b) : Rule.LOST;
  }
}
