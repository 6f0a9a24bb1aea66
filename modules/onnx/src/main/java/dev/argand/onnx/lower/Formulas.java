package dev.argand.onnx.lower;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Buffer;
import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Operator;
import dev.argand.compiler.lower.ComplexExpr;
import dev.argand.compiler.lower.FormulaLowering;
import dev.argand.core.formula.Formula;
import dev.argand.core.graph.Node;
import dev.argand.core.graph.Primitive;
import dev.argand.onnx.file.GraphBuilder;
import dev.argand.onnx.sizes.Size;
import dev.argand.onnx.sizes.Twins;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One elementwise node. The compiler turns its formula into expressions for the real and imaginary
 * parts, so both share every branch cut and guard; each of their terms becomes an operator here.
 */
final class Formulas {
  /** The entries in a sample from which passes over them cost more than a branch. */
  private static final int WORTH_A_BRANCH = 4096;

  private final Layout layout;
  private final GraphBuilder graph;
  private final RealFunctions functions;
  private final Twins node;
  private final Buffer operands = new Buffer(Buffer.Region.SHARED, Integer.MAX_VALUE);
  private final Map<Expr, Plane> terms = new HashMap<>();

  private Formulas(Layout layout, Twins node) {
    this.layout = layout;
    this.graph = layout.graph();
    this.functions = new RealFunctions(graph);
    this.node = node;
  }

  static List<Plane> lower(Layout layout, Twins node, List<List<Plane>> inputs) {
    return new Formulas(layout, node).lower(inputs);
  }

  private static Primitive.Elementwise map(Node node) {
    return (Primitive.Elementwise) node.primitive();
  }

  private List<Plane> lower(List<List<Plane>> inputs) {
    Map<String, ComplexExpr> variables = new HashMap<>();
    for (int index = 0; index < inputs.size(); index++) {
      variables.put(
          map(node.first()).names().get(index), operand(node.input(index), inputs.get(index)));
    }
    List<Formula> twins = node.nodes().stream().map(twin -> map(twin).formula()).toList();
    ComplexExpr value = FormulaLowering.lower(merged(twins, variables), variables);
    List<Expr> parts = node.isComplex() ? List.of(value.re(), value.im()) : List.of(value.re());
    boolean isLarge = node.isBatched() && node.first().shape().size() >= WORTH_A_BRANCH;
    return Unscaled.of(parts)
        .filter(_ -> isLarge)
        .map(quick -> whicheverIsRight(quick, parts))
        .orElseGet(() -> whole(parts));
  }

  private List<Plane> whicheverIsRight(Unscaled quick, List<Expr> safe) {
    String isOrdinary =
        Plane.names(compute(quick.squares())).stream()
            .flatMap(square ->
                Stream.of(
                    graph.op(
                        "Greater",
                        extreme("ReduceMin", square),
                        graph.number(Unscaled.LEAST_SQUARE)),
                    graph.op(
                        "Less", extreme("ReduceMax", square), graph.number(Unscaled.MOST_SQUARE))))
            .reduce((left, right) -> graph.op("And", left, right))
            .orElseThrow();
    return graph
        .choose(isOrdinary, () -> Plane.names(whole(quick.parts())), () -> Plane.names(whole(safe)))
        .stream()
        .map(name -> new Plane(name, node.sizes()))
        .toList();
  }

  private String extreme(String reduction, String values) {
    return graph.op(reduction, Map.of("keepdims", 0), values);
  }

  private List<Plane> whole(List<Expr> parts) {
    return compute(parts).stream().map(part -> layout.expand(part, node.sizes())).toList();
  }

  private List<Plane> compute(List<Expr> roots) {
    for (Expr term : Expr.terms(roots)) {
      if (!term.isLoad()) {
        terms.put(term, new Plane(operation(term), broadcast(term.arguments())));
      }
    }
    return roots.stream().map(this::plane).toList();
  }

  private ComplexExpr operand(Twins input, List<Plane> planes) {
    if (input.primitive() instanceof Primitive.Elementwise(Formula.Constant number, _)
        && input.nodes().stream().allMatch(twin -> map(twin).formula().equals(number))) {
      return FormulaLowering.lower(number, Map.of());
    }
    // Shapes meet at their last axes, so the missing ones go between the batch and the rest.
    List<Size> sizes = input.sizes();
    while (input.isBatched() && sizes.size() <= node.rank()) {
      sizes.add(1, Size.ONE);
    }
    List<Expr> parts = planes.stream().map(part -> load(layout.reshape(part, sizes))).toList();
    return new ComplexExpr(parts.getFirst(), input.isComplex() ? parts.getLast() : Expr.ZERO);
  }

  private Expr load(Plane plane) {
    Expr load = Expr.load(new Access(operands, terms.size()));
    terms.put(load, plane);
    return load;
  }

  /** The twins' formulas as one, with a new variable for each number that follows the length. */
  private Formula merged(List<Formula> twins, Map<String, ComplexExpr> variables) {
    Formula first = twins.getFirst();
    if (twins.stream().allMatch(first::equals)) {
      return first;
    }
    if (first instanceof Formula.Call call) {
      return Formula.call(
          call.op(),
          IntStream.range(0, call.arguments().size())
              .mapToObj(place -> twins.stream().map(twin -> twin.arguments().get(place)).toList())
              .map(arguments -> merged(arguments, variables))
              .toArray(Formula[]::new));
    }
    double[] values = twins.stream().mapToDouble(twin -> ((Formula.Constant) twin).re()).toArray();
    String name = layout.sizes().real(values);
    variables.put(name, new ComplexExpr(load(new Plane(name, List.of())), Expr.ZERO));
    return new Formula.Variable(name);
  }

  private Plane plane(Expr term) {
    return Objects.requireNonNull(terms.get(term));
  }

  private List<Size> broadcast(List<Expr> arguments) {
    List<Size> fromLast = new ArrayList<>();
    for (Expr argument : arguments) {
      List<Size> own = plane(argument).sizes().reversed();
      for (int axis = 0; axis < own.size(); axis++) {
        if (axis == fromLast.size()) {
          fromLast.add(own.get(axis));
        } else if (!own.get(axis).equals(Size.ONE)) {
          fromLast.set(axis, own.get(axis));
        }
      }
    }
    return List.copyOf(fromLast.reversed());
  }

  private String operation(Expr term) {
    String[] of = term.arguments().stream().map(each -> plane(each).name()).toArray(String[]::new);
    return switch (term.operator()) {
      case CONSTANT -> graph.number(term.constant());
      case TINY -> functions.tiny();
      case ADD -> functions.add(of[0], of[1]);
      case SUBTRACT -> graph.op("Sub", of);
      case MULTIPLY -> product(term);
      case DIVIDE -> graph.op("Div", of);
      case MULTIPLY_ADD -> functions.add(product(term), of[2]);
      case NEGATE -> graph.op("Neg", of);
      case ABS -> graph.op("Abs", of);
      case SQRT -> graph.op("Sqrt", of);
      case MAX -> graph.op("Max", of);
      case LESS -> graph.op("Less", of);
      case LESS_EQUAL -> graph.op("LessOrEqual", of);
      case EQUAL -> graph.op("Equal", of);
      case NOT_EQUAL -> graph.op("Not", graph.op("Equal", of));
      case AND -> graph.op("And", of);
      case OR -> graph.op("Or", of);
      case SELECT -> choice(term, of);
      case COPY_SIGN -> functions.copySign(of[0], of[1]);
      // A binade only scales a value so that it can be squared, and any number as large does that.
      case BINADE -> of[0];
      case INVERSE_BINADE -> graph.op("Reciprocal", of);
      case ROUND -> graph.op("Round", of);
      case EXP -> graph.op("Exp", of);
      case EXPM1 -> functions.expm1(of[0]);
      case LOG -> graph.op("Log", of);
      case LOG1P -> functions.log1p(of[0]);
      case SIN -> graph.op("Sin", of);
      case COS -> functions.cos(of[0]);
      case TANH -> graph.op("Tanh", of);
      case ATAN2 -> functions.atan2(of[0], of[1]);
      case ERF -> functions.erf(of[0]);
      case LOAD, EXPONENT, POWER_OF_TWO, SIN_IF_LARGE, COS_IF_LARGE ->
          throw new IllegalStateException("no formula gives " + term.operator());
    };
  }

  /** Dividing by the scale, and not multiplying by its inverse, keeps |z| exact on the axes. */
  private String product(Expr term) {
    Expr right = term.arguments().get(1);
    String left = plane(term.arguments().getFirst()).name();
    return right.operator() == Operator.INVERSE_BINADE
        ? graph.op("Div", left, plane(right.arguments().getFirst()).name())
        : graph.op("Mul", left, plane(right).name());
  }

  /** A maximum against a number comes as a choice; runtimes fuse it if they see it as it is. */
  private String choice(Expr term, String[] of) {
    Expr condition = term.arguments().getFirst();
    List<Expr> options = term.arguments().subList(1, 3);
    if (condition.operator() == Operator.LESS_EQUAL && options.getFirst().isConstant()) {
      if (condition.arguments().equals(options.reversed())) {
        return options.getFirst().isZero()
            ? graph.op("Relu", of[2])
            : graph.op("Max", of[1], of[2]);
      }
      if (condition.arguments().equals(options)) {
        return graph.op("Min", of[1], of[2]);
      }
    }
    return graph.op("Where", of);
  }
}
