package dev.argand.core;

/**
 * One complex number.
 *
 * @param re the real part
 * @param im the imaginary part
 */
public record Complex(double re, double im) {
  /** The number with this modulus, and this phase in radians. */
  public static Complex polar(double modulus, double phase) {
    return new Complex(modulus * Math.cos(phase), modulus * Math.sin(phase));
  }

  /** The sum. */
  public Complex plus(Complex other) {
    return new Complex(re + other.re, im + other.im);
  }

  /** The difference. */
  public Complex minus(Complex other) {
    return new Complex(re - other.re, im - other.im);
  }

  /** The product. */
  public Complex times(Complex other) {
    return new Complex(re * other.re - im * other.im, re * other.im + im * other.re);
  }

  /** The product with a real number. */
  public Complex times(double factor) {
    return new Complex(re * factor, im * factor);
  }

  /** The conjugate. */
  public Complex conj() {
    return new Complex(re, -im);
  }

  /** The modulus. */
  public double abs() {
    return Math.hypot(re, im);
  }

  @Override
  public String toString() {
    return re + (Math.copySign(1, im) < 0 ? "-" : "+") + Math.abs(im) + "i";
  }
}
