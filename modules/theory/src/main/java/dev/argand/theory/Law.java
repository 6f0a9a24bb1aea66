package dev.argand.theory;

import dev.argand.core.Domain;
import dev.argand.core.formula.Formula;
import dev.argand.core.formula.Op;
import dev.argand.theory.exact.Analysis;
import java.util.OptionalInt;
import java.util.Set;

/**
 * A property of a function of the model's input that some operations pass on, whatever the weights.
 * It is held as a grade: 1 for the input itself, 0 for a constant, {@link #LOST} once it may fail.
 */
enum Law {
  /** It is a polynomial of at most this degree. */
  DEGREE {
    @Override
    double sum(double a, double b) {
      return Math.max(a, b);
    }

    @Override
    double power(double a, double exponent) {
      return exponent >= 0 && exponent % 1 == 0 ? a * exponent : LOST;
    }

    @Override
    double function(Op op, double a) {
      return LINEAR.contains(op) ? a : LOST;
    }

    @Override
    double throughDisguise(Formula formula, Domain domain, double a) {
      Analysis analysis = Analysis.on(domain, formula);
      OptionalInt degree = analysis.polynomialDegree();
      return degree.isPresent() && analysis.holdsEverywhere() ? a * degree.getAsInt() : LOST;
    }
  },

  /** Off a countable set it is holomorphic (1), the conjugate of that (2), or their sum (3). */
  HOLOMORPHY {
    @Override
    double sum(double a, double b) {
      return (int) a | (int) b;
    }

    @Override
    double product(double a, double b) {
      return a == 0 || b == 0 || sum(a, b) != HARMONIC ? sum(a, b) : LOST;
    }

    @Override
    double power(double a, double exponent) {
      return exponent % 1 == 0 && a != HARMONIC ? a : LOST;
    }

    @Override
    double function(Op op, double a) {
      return switch (op) {
        case RE, IM -> HARMONIC;
        case CONJ -> a == HARMONIC ? a : HARMONIC - a;
        case EXP, SIN, COS, TAN, SINH, COSH, TANH, SIGMOID -> a == HARMONIC ? LOST : a;
        default -> LOST;
      };
    }

    @Override
    double throughDisguise(Formula formula, Domain domain, double a) {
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

  /** Turning the input's phase by an angle turns it by this multiple. */
  ROTATION {
    @Override
    double function(Op op, double a) {
      return switch (op) {
        case PHASE -> a;
        case CONJ -> -a;
        case ABS -> 0;
        default -> LOST;
      };
    }
  },

  /** It is even (0) or odd (1). */
  PARITY {
    @Override
    double product(double a, double b) {
      return (a + b) % 2;
    }

    @Override
    double power(double a, double exponent) {
      return exponent % 1 == 0 ? Math.abs(exponent) % 2 : LOST;
    }

    @Override
    double function(Op op, double a) {
      return switch (op) {
        case RE, IM, CONJ, PHASE, SIN, TAN, SINH, TANH, ERF, ARCSIN, ARCTAN, ARCSINH, ARCTANH -> a;
        case ABS, COS, COSH -> 0;
        default -> LOST;
      };
    }
  },

  /** Scaling the input by a positive number scales it by this power of that number. */
  SCALING {
    @Override
    double power(double a, double exponent) {
      return a * exponent;
    }

    @Override
    double function(Op op, double a) {
      return switch (op) {
        case RE, IM, CONJ, ABS -> a;
        case SQRT -> a / 2;
        case PHASE, ARG -> 0;
        default -> LOST;
      };
    }

    @Override
    boolean keepsOrder() {
      return true;
    }
  },

  /** It is zero when the input is (1). */
  VANISHING {
    @Override
    double product(double a, double b) {
      return Math.max(a, b);
    }

    @Override
    double power(double a, double exponent) {
      return exponent > 0 ? a : LOST;
    }

    @Override
    double function(Op op, double a) {
      return LINEAR.contains(op) ? a : LOST;
    }

    @Override
    double throughDisguise(Formula formula, Domain domain, double a) {
      return Analysis.same(formula.substitute("z", Formula.of(0)), Formula.of(0)) ? a : LOST;
    }
  };

  static final double LOST = Double.NaN;
  static final double HARMONIC = 3;
  private static final Set<Op> LINEAR = Set.of(Op.RE, Op.IM, Op.CONJ);

  double sum(double a, double b) {
    return a == b ? a : LOST;
  }

  double product(double a, double b) {
    return a + b;
  }

  /** The grade of a power of a value whose grade is not 0. */
  double power(double a, double exponent) {
    return exponent % 1 == 0 ? a * exponent : LOST;
  }

  /** The grade of a function of a value whose grade is not 0. */
  abstract double function(Op op, double a);

  /** Whether comparisons between values of one grade come out the same for all related inputs. */
  boolean keepsOrder() {
    return false;
  }

  /** A second look at a formula in z that seemed to lose the property. */
  double throughDisguise(Formula formula, Domain domain, double a) {
    return LOST;
  }
}
