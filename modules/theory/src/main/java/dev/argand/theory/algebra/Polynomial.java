package dev.argand.theory.algebra;

import dev.argand.core.Complex;
import java.util.List;

/** A polynomial in u and its conjugate. */
public record Polynomial(List<Term> terms) {
  /** coefficient · uᵐ · conj(u)ˡ. */
  public record Term(int m, int l, Complex coefficient) {
    public Complex at(Complex u) {
      return coefficient.times(Numbers.power(u, m)).times(Numbers.power(u.conj(), l));
    }
  }

  public int degree() {
    return terms.stream().mapToInt(term -> term.m + term.l).max().orElse(0);
  }

  public Complex at(Complex u) {
    return terms.stream().map(term -> term.at(u)).reduce(Numbers.ZERO, Complex::plus);
  }
}
