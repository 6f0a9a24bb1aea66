package dev.argand.theory;

import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.nn.tracing.Grading;
import dev.argand.theory.exact.Analysis;
import java.util.OptionalInt;
import java.util.Set;

/** The properties that limit what a family can approximate, beside its symmetries. */
enum Law implements Grading.Rule {
  /** It is a polynomial of at most this degree. */
  DEGREE {
    @Override
    public double sum(double a, double b) {
      return Math.max(a, b);
    }

    @Override
    public double power(double a, double exponent) {
      return exponent >= 0 && exponent % 1 == 0 ? a * exponent : LOST;
    }

    @Override
    public double function(Op op, double a) {
      return LINEAR.contains(op) ? a : LOST;
    }

    @Override
    public double throughDisguise(Formula formula, Domain domain, double a) {
      Analysis analysis = Analysis.on(domain, formula);
      OptionalInt degree = analysis.polynomialDegree();
      return degree.isPresent() && analysis.holdsEverywhere() ? a * degree.getAsInt() : LOST;
    }
  },

  /** Off a countable set it is holomorphic (1), the conjugate of that (2), or their sum (3). */
  HOLOMORPHY {
    @Override
    public double sum(double a, double b) {
      return (int) a | (int) b;
    }

    @Override
    public double product(double a, double b) {
      return a == 0 || b == 0 || sum(a, b) != HARMONIC ? sum(a, b) : LOST;
    }

    @Override
    public double power(double a, double exponent) {
      return exponent % 1 == 0 && a != HARMONIC ? a : LOST;
    }

    @Override
    public double function(Op op, double a) {
      return switch (op) {
        case RE, IM -> HARMONIC;
        case CONJ -> a == HARMONIC ? a : HARMONIC - a;
        case EXP, SIN, COS, TAN, SINH, COSH, TANH, SIGMOID -> a == HARMONIC ? LOST : a;
        default -> LOST;
      };
    }

    @Override
    public double throughDisguise(Formula formula, Domain domain, double a) {
      Analysis analysis = Analysis.on(domain, formula);
      if (a == HARMONIC) {
        return DEGREE.throughDisguise(formula, domain, 1) <= 1 ? a : LOST;
      }
      double grade =
          analysis.isHolomorphic()
              ? a
              : analysis.isAntiholomorphic()
                  ? HARMONIC - a
                  : analysis.polyharmonicOrder().orElse(0) == 1 ? HARMONIC : LOST;
      return Double.isNaN(grade) || analysis.holdsEverywhere() ? grade : LOST;
    }
  },

  /** Scaling the input by a positive number scales it by this power of that number. */
  SCALING {
    @Override
    public double power(double a, double exponent) {
      return a * exponent;
    }

    @Override
    public double function(Op op, double a) {
      return switch (op) {
        case RE, IM, CONJ, ABS -> a;
        case SQRT -> a / 2;
        case PHASE, ARG -> 0;
        default -> LOST;
      };
    }

    @Override
    public boolean keepsOrder() {
      return true;
    }
  },

  /** It is zero when the input is (1). */
  VANISHING {
    @Override
    public double product(double a, double b) {
      return Math.max(a, b);
    }

    @Override
    public double power(double a, double exponent) {
      return exponent > 0 ? a : LOST;
    }

    @Override
    public double function(Op op, double a) {
      return LINEAR.contains(op) ? a : LOST;
    }

    @Override
    public double throughDisguise(Formula formula, Domain domain, double a) {
      return Analysis.same(formula.substitute("z", Formula.of(0)), Formula.of(0)) ? a : LOST;
    }
  };

  static final double HARMONIC = 3;
  private static final Set<Op> LINEAR = Set.of(Op.RE, Op.IM, Op.CONJ);
}
