package dev.argand.onnx.lower;

import dev.argand.compiler.loop.Expr;
import dev.argand.compiler.loop.Operator;
import java.util.List;
import java.util.Optional;

/**
 * A formula's parts without the scaling that keeps the squares in a modulus, phase or quotient from
 * overflowing and vanishing. A runtime makes a pass over memory for each term, and this halves
 * them.
 *
 * @param squares the squared moduli; the parts are right wherever these are of ordinary size
 */
record Unscaled(List<Expr> parts, List<Expr> squares) {
  static final double LEAST_SQUARE = 1e-30;
  static final double MOST_SQUARE = 1e30;

  /** Empty unless there are scalings, and each has a square to watch. */
  static Optional<Unscaled> of(List<Expr> parts) {
    List<Expr> terms = Expr.terms(parts);
    List<Expr> squares = terms.stream().filter(Unscaled::isScaledModulus).toList();
    long watched = squares.stream().map(square -> second(first(square))).distinct().count();
    long scalings = terms.stream().filter(term -> term.operator() == Operator.BINADE).count();
    return scalings == 0 || watched < scalings
        ? Optional.empty()
        : Optional.of(
            new Unscaled(
                Expr.rewrite(parts, Unscaled::simplify),
                Expr.rewrite(squares, Unscaled::simplify)));
  }

  private static boolean isScaledModulus(Expr term) {
    return term.operator() == Operator.MULTIPLY_ADD
        && isScaledSquare(term)
        && term.arguments().getLast().operator() == Operator.MULTIPLY
        && isScaledSquare(term.arguments().getLast());
  }

  private static boolean isScaledSquare(Expr product) {
    return first(product).equals(second(product))
        && first(product).operator() == Operator.MULTIPLY
        && second(first(product)).operator() == Operator.INVERSE_BINADE;
  }

  private static Expr simplify(Expr term) {
    return switch (term.operator()) {
      case BINADE -> Expr.ONE;
      case MULTIPLY -> product(first(term), second(term));
      case MULTIPLY_ADD -> product(first(term), second(term)).plus(term.arguments().getLast());
      default -> term;
    };
  }

  private static Expr product(Expr left, Expr right) {
    boolean isGuardedInverse =
        right.operator() == Operator.DIVIDE
            && first(right).equals(Expr.ONE)
            && second(right).operator() == Operator.ADD
            && second(second(right)).operator() == Operator.TINY;
    // The guard of a phase is for the origin, which is not of ordinary size.
    return isGuardedInverse ? left.over(first(second(right))) : left.times(right);
  }

  private static Expr first(Expr term) {
    return term.arguments().get(0);
  }

  private static Expr second(Expr term) {
    return term.arguments().get(1);
  }
}
