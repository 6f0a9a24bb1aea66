package dev.argand.plugin.vector.codegen;

import dev.argand.core.Precision;

/** The kind of value that a kernel computes with: a vector, or with one lane a plain number. */
public record Species(Precision precision, int lanes) {
  public Species scalar() {
    return new Species(precision, 1);
  }

  public boolean isSingle() {
    return precision == Precision.SINGLE;
  }

  public int bytes() {
    return lanes * precision.bytes();
  }

  /** The bits that a number stores after its binary point. */
  public int fractionBits() {
    return isSingle() ? Float.PRECISION - 1 : Double.PRECISION - 1;
  }

  /** The bias of the stored exponent. */
  public int bias() {
    return isSingle() ? Float.MAX_EXPONENT : Double.MAX_EXPONENT;
  }
}
