package dev.argand.core.formula;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.argand.core.ArgandException;
import dev.argand.core.internal.Suggestions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a formula by precedence climbing. */
final class FormulaParser {
  private static final int MAX_LENGTH = 20_000;
  private static final int MAX_DEPTH = 200;
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<number>(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?)(?<imaginary>[ij](?!\\w))?|(?<name>[A-Za-z_]\\w*+)|\\*\\*|[<>=!]=|[^\\s\\h]");
  private static final Map<String, Op> INFIX = spellings(true);
  private static final Map<String, Op> FUNCTIONS = spellings(false);

  /** What NumPy, PyTorch and MATLAB call some of them. Without a bracket these are plain names. */
  private static final Map<String, Op> OTHER_SPELLINGS =
      Map.of(
          "real", Op.RE,
          "imag", Op.IM,
          "angle", Op.ARG,
          "ln", Op.LOG,
          "asin", Op.ARCSIN,
          "acos", Op.ARCCOS,
          "atan", Op.ARCTAN,
          "asinh", Op.ARCSINH,
          "atanh", Op.ARCTANH);

  private final String text;
  private final Matcher matcher;
  private String token = "";
  private int column;
  private int depth;

  private FormulaParser(String text) {
    this.text = text;
    this.matcher = TOKEN.matcher(text.replace('−', '-').replace('·', '*').replace('×', '*'));
  }

  private static Map<String, Op> spellings(boolean infix) {
    return Arrays.stream(Op.values())
        .filter(op -> op.isInfix() == infix && op != Op.NEGATE)
        .collect(toUnmodifiableMap(Op::spelling, op -> op));
  }

  static Formula parse(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new ArgandException(
          "the formula has " + text.length() + " characters; the limit is " + MAX_LENGTH);
    }
    return new FormulaParser(text).whole();
  }

  private Formula whole() {
    try {
      advance();
      Formula formula = expression(0);
      if (!token.isEmpty()) {
        throw expected("an operator");
      }
      return formula;
    } catch (ArgandException fault) {
      throw fault.at(
          "formula '"
              + (text.length() > 80 ? text.substring(0, 77) + "..." : text)
              + "', column "
              + column);
    }
  }

  private void advance() {
    boolean found = matcher.find();
    token = found ? matcher.group() : "";
    column = 1 + (found ? matcher.start() : text.length());
  }

  private Formula expression(int least) {
    checkDepth(++depth);
    Formula left = operand();
    while (true) {
      boolean mirrored = token.equals(">") || token.equals(">=");
      Op op = INFIX.get(token.replace('>', '<').replace("**", "^"));
      if (op == null || FormulaPrinter.precedence(op) < least) {
        depth--;
        return left;
      }
      advance();
      Formula right = expression(FormulaPrinter.precedence(op) + (op == Op.POWER ? 0 : 1));
      left = call(op, mirrored ? List.of(right, left) : List.of(left, right));
    }
  }

  private Formula operand() {
    if (accept("-")) {
      Formula negated = expression(FormulaPrinter.SIGN);
      return negated instanceof Formula.Constant(double re, double im)
          ? new Formula.Constant(0 - re, 0 - im)
          : call(Op.NEGATE, List.of(negated));
    }
    if (accept("+")) {
      return expression(FormulaPrinter.SIGN);
    }
    if (accept("(")) {
      Formula inner = expression(0);
      close();
      return inner;
    }
    if (!token.isEmpty() && matcher.group("number") != null) {
      return number();
    }
    if (!token.isEmpty() && matcher.group("name") != null && !INFIX.containsKey(token)) {
      return named();
    }
    throw expected("a number, a name or '('");
  }

  private Formula number() {
    double value = Double.parseDouble(matcher.group("number"));
    if (Double.isInfinite(value)) {
      throw new ArgandException("the number is too large");
    }
    Formula number =
        matcher.group("imaginary") == null ? Formula.of(value) : new Formula.Constant(0, value);
    advance();
    return number;
  }

  private Formula named() {
    String name = token;
    int start = column;
    advance();
    Op function = FUNCTIONS.get(name.toLowerCase(Locale.ROOT));
    if (!accept("(")) {
      // A floor is also a level, and a round a count, so these two may name a value.
      if (function != null && function != Op.FLOOR && function != Op.ROUND) {
        throw expected("'(' after " + name);
      }
      return switch (name) {
        case "i" -> Formula.i();
        case "pi" -> Formula.of(Math.PI);
        default -> new Formula.Variable(name);
      };
    }
    function = function == null ? OTHER_SPELLINGS.get(name.toLowerCase(Locale.ROOT)) : function;
    if (function == null) {
      column = start;
      throw Suggestions.unknown("function", name, FUNCTIONS.keySet());
    }
    List<Formula> arguments = new ArrayList<>();
    do {
      arguments.add(expression(0));
    } while (accept(","));
    close();
    return call(function, List.copyOf(arguments));
  }

  private static Formula call(Op op, List<Formula> arguments) {
    Formula.Call call = Formula.Call.of(op, arguments);
    checkDepth(call.depth());
    return call;
  }

  private static void checkDepth(int depth) {
    if (depth > MAX_DEPTH) {
      throw new ArgandException("operations nest more than " + MAX_DEPTH + " deep");
    }
  }

  private void close() {
    if (!accept(")")) {
      throw expected("')'");
    }
  }

  private boolean accept(String symbol) {
    boolean found = token.equals(symbol);
    if (found) {
      advance();
    }
    return found;
  }

  private ArgandException expected(String what) {
    return new ArgandException(
        "expected " + what + " but found " + (token.isEmpty() ? "the end" : "'" + token + "'"));
  }
}
