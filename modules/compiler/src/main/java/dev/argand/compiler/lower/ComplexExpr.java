package dev.argand.compiler.lower;

import dev.argand.compiler.loop.Access;
import dev.argand.compiler.loop.Expr;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A value as two real expressions. A real value has the constant zero as its imaginary part.
 *
 * @param re the real part
 * @param im the imaginary part
 */
public record ComplexExpr(Expr re, Expr im) {
  static final ComplexExpr ONE = real(Expr.ONE);

  static ComplexExpr real(Expr re) {
    return new ComplexExpr(re, Expr.ZERO);
  }

  /** The value held in one plane, or in two. */
  static ComplexExpr load(List<Access> planes) {
    return new ComplexExpr(
        Expr.load(planes.getFirst()), planes.size() == 1 ? Expr.ZERO : Expr.load(planes.getLast()));
  }

  List<Expr> list() {
    return List.of(re, im);
  }

  boolean isReal() {
    return im.isZero();
  }

  ComplexExpr map(UnaryOperator<Expr> function) {
    return new ComplexExpr(function.apply(re), function.apply(im));
  }

  /** The same value read through changed accesses. */
  ComplexExpr move(UnaryOperator<Access> change) {
    List<Expr> moved = Expr.moved(list(), change);
    return new ComplexExpr(moved.get(0), moved.get(1));
  }

  List<Access> accesses() {
    return Expr.terms(list()).stream().filter(Expr::isLoad).map(Expr::access).toList();
  }

  int cost() {
    return Expr.terms(list()).stream().mapToInt(Expr::cost).sum();
  }

  ComplexExpr plus(ComplexExpr other) {
    return new ComplexExpr(re.plus(other.re), im.plus(other.im));
  }

  ComplexExpr minus(ComplexExpr other) {
    return new ComplexExpr(re.minus(other.re), im.minus(other.im));
  }

  ComplexExpr times(ComplexExpr other) {
    return new ComplexExpr(
        re.times(other.re).plus(im.times(other.im).negate()),
        re.times(other.im).plus(im.times(other.re)));
  }

  ComplexExpr conj() {
    return new ComplexExpr(re, im.negate());
  }

  /** y + ix, which turns an odd function into its counterpart along the other axis. */
  ComplexExpr swap() {
    return new ComplexExpr(im, re);
  }
}
