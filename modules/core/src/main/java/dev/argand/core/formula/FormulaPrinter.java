package dev.argand.core.formula;

import static java.util.stream.Collectors.joining;

/** Writes a formula with as few brackets as keep its structure. */
final class FormulaPrinter {
  static final int SIGN = 6;
  private static final int ATOM = 8;

  private FormulaPrinter() {}

  /** How tightly an operation binds. */
  static int precedence(Op op) {
    return switch (op) {
      case OR -> 1;
      case AND -> 2;
      case LESS, LESS_EQUAL, EQUAL, NOT_EQUAL -> 3;
      case ADD, SUBTRACT -> 4;
      case MULTIPLY, DIVIDE -> 5;
      case NEGATE -> SIGN;
      case POWER -> 7;
      default -> ATOM;
    };
  }

  static String print(Formula formula) {
    return print(formula, 0);
  }

  private static String print(Formula formula, int least) {
    return switch (formula) {
      case Formula.Variable(String name) -> name;
      case Formula.Constant(double re, double im) when im == 0 ->
          bracket(number(re), Math.copySign(1, re) < 0 && least > SIGN);
      case Formula.Constant(double re, double im) when re == 0 && im == 1 -> "i";
      case Formula.Constant(double re, double im) when re == 0 ->
          bracket(number(im) + "i", im < 0 && least > SIGN);
      case Formula.Constant(double re, double im) ->
          bracket(number(re) + (im < 0 ? " - " : " + ") + number(Math.abs(im)) + "i", least > 0);
      case Formula.Call call -> bracket(text(call), precedence(call.op()) < least);
    };
  }

  private static String text(Formula.Call call) {
    Op op = call.op();
    int own = precedence(op);
    if (op == Op.NEGATE) {
      return "-" + print(call.argument(0), own + 1);
    }
    if (op == Op.POWER) {
      return print(call.argument(0), ATOM) + "^" + print(call.argument(1), own);
    }
    if (op.isInfix()) {
      return print(call.argument(0), own)
          + " "
          + op.spelling()
          + " "
          + print(call.argument(1), own + 1);
    }
    return call.arguments().stream()
        .map(FormulaPrinter::print)
        .collect(joining(", ", op.spelling() + "(", ")"));
  }

  private static String bracket(String text, boolean needed) {
    return needed ? "(" + text + ")" : text;
  }

  private static String number(double value) {
    return value == Math.PI
        ? "pi"
        : Double.toString(value).replace(".0E", "E").replace('E', 'e').replaceFirst("\\.0$", "");
  }
}
