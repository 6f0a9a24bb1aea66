package dev.argand.nn.tracing;

import dev.argand.core.formula.Op;

/** How a value follows a turn of the input's phase, or a change of its sign. */
public enum Turn implements Grading.Rule {
  /** Turning the input's phase by an angle turns it by this multiple. */
  ROTATION {
    @Override
    public double function(Op op, double a) {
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
    public double product(double a, double b) {
      return (a + b) % 2;
    }

    @Override
    public double power(double a, double exponent) {
      return exponent % 1 == 0 ? Math.abs(exponent) % 2 : LOST;
    }

    @Override
    public double function(Op op, double a) {
      return switch (op) {
        case RE, IM, CONJ, PHASE, SIN, TAN, SINH, TANH, ERF, ARCSIN, ARCTAN, ARCSINH, ARCTANH -> a;
        case ABS, COS, COSH -> 0;
        default -> LOST;
      };
    }
  }
}
