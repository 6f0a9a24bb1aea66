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
public record Parts(Expr re, Expr im) {
  static final Parts ONE = real(Expr.ONE);

  static Parts real(Expr re) {
    return new Parts(re, Expr.ZERO);
  }

  /** The value held in one plane, or in two. */
  static Parts load(List<Access> planes) {
    return new Parts(
        Expr.load(planes.getFirst()), planes.size() == 1 ? Expr.ZERO : Expr.load(planes.getLast()));
  }

  List<Expr> list() {
    return List.of(re, im);
  }

  boolean isReal() {
    return im.isZero();
  }

  Parts map(UnaryOperator<Expr> function) {
    return new Parts(function.apply(re), function.apply(im));
  }

  /** The same value read through changed accesses. */
  Parts move(UnaryOperator<Access> change) {
    List<Expr> moved =
        Expr.rewrite(list(), term -> term.isLoad() ? Expr.load(change.apply(term.access())) : term);
    return new Parts(moved.get(0), moved.get(1));
  }

  List<Access> accesses() {
    return Expr.terms(list()).stream().filter(Expr::isLoad).map(Expr::access).toList();
  }

  Parts plus(Parts other) {
    return new Parts(re.plus(other.re), im.plus(other.im));
  }

  Parts minus(Parts other) {
    return new Parts(re.minus(other.re), im.minus(other.im));
  }

  Parts times(Parts other) {
    return new Parts(
        re.times(other.re).plus(im.times(other.im).negate()),
        re.times(other.im).plus(im.times(other.re)));
  }

  Parts conj() {
    return new Parts(re, im.negate());
  }

  /** y + ix, which turns an odd function into its counterpart along the other axis. */
  Parts swap() {
    return new Parts(im, re);
  }
}
