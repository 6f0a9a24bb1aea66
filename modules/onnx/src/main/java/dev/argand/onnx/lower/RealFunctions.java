package dev.argand.onnx.lower;

import dev.argand.compiler.loop.Operator;
import dev.argand.onnx.file.ElementType;
import dev.argand.onnx.file.GraphBuilder;

/**
 * The real functions that ONNX lacks, and those that ONNX Runtime has in single precision only,
 * from the operators that it has in both.
 */
record RealFunctions(GraphBuilder graph) {
  /** Past this, erf is ±1 in double precision; up to it, so many terms of its series are enough. */
  private static final double ERF_RANGE = 6;

  private static final int ERF_TERMS = 100;

  private boolean isSingle() {
    return graph.real() == ElementType.FLOAT;
  }

  String tiny() {
    return graph.number(isSingle() ? Float.MIN_NORMAL : Operator.TINY.apply(0, 0, 0));
  }

  private String op(String operator, String... inputs) {
    return graph.op(operator, inputs);
  }

  private String op(String operator, String left, double right) {
    return graph.op(operator, left, graph.number(right));
  }

  private String op(String operator, double left, String right) {
    return graph.op(operator, graph.number(left), right);
  }

  /** ONNX Runtime drops an Add of a number that is 0 in single precision, as the tiny one is. */
  String add(String a, String b) {
    return op(isSingle() ? "Add" : "Sum", a, b);
  }

  String copySign(String size, String sign) {
    // The reciprocal shows the sign of a zero, which picks the side of a branch cut.
    String negative = op("Less", op("Add", sign, op("Div", 1, sign)), 0);
    return op("Mul", op("Abs", size), op("Where", negative, graph.number(-1), graph.number(1)));
  }

  String cos(String x) {
    if (isSingle()) {
      return op("Cos", x);
    }
    String half = op("Sin", op("Mul", x, 0.5));
    return op("Sub", 1, op("Mul", op("Mul", half, half), 2));
  }

  String expm1(String x) {
    String half = op("Tanh", op("Mul", x, 0.5));
    String near = op("Div", op("Mul", half, 2), op("Sub", 1, half));
    return op("Where", op("Less", op("Abs", x), 0.5), near, op("Sub", op("Exp", x), 1));
  }

  /** Near 0, it takes back what rounding added to 1 + x. */
  String log1p(String x) {
    String sum = op("Add", x, 1);
    String log = op("Log", sum);
    String near = op("Sub", log, op("Div", op("Sub", op("Sub", sum, 1), x), sum));
    return op("Where", op("Less", op("Abs", x), 0.5), near, log);
  }

  String atan2(String y, String x) {
    String slope = op("Div", op("Abs", y), op("Abs", x));
    String acute = atan(op("Where", op("Equal", y, 0), op("Mul", x, 0), slope));
    return copySign(op("Where", op("Less", x, 0), op("Sub", Math.PI, acute), acute), y);
  }

  /** In double precision, the single-precision angle plus the small angle that it misses. */
  private String atan(String slope) {
    if (isSingle()) {
      return op("Atan", slope);
    }
    String bounded = op("Min", slope, Float.MAX_VALUE);
    String rough = graph.cast(op("Atan", graph.cast(bounded, ElementType.FLOAT)), graph.real());
    String sine = op("Sin", rough);
    String across = op("Sub", op("Mul", bounded, cos(rough)), sine);
    return op("Add", rough, op("Div", across, op("Add", cos(rough), op("Mul", bounded, sine))));
  }

  /** In double precision, the series of {@link Operator#ERF} by Horner's rule. */
  String erf(String value) {
    if (isSingle()) {
      return op("Erf", value);
    }
    String x = op("Clip", value, graph.number(-ERF_RANGE), graph.number(ERF_RANGE));
    String square = op("Mul", x, x);
    String sum = graph.number(1);
    for (int term = ERF_TERMS; term > 0; term--) {
      sum = op("Add", op("Mul", op("Mul", sum, square), 2.0 / (2 * term + 1)), 1);
    }
    String lead = op("Mul", op("Mul", x, 2 / Math.sqrt(Math.PI)), op("Exp", op("Neg", square)));
    return op("Mul", lead, sum);
  }
}
