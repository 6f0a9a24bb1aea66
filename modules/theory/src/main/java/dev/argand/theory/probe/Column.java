package dev.argand.theory.probe;

import java.util.Arrays;

/** Complex numbers in two planes. */
final class Column {
  final double[] re;
  final double[] im;

  Column(int length) {
    re = new double[length];
    im = new double[length];
  }

  /** Σ conj(this) · other over the first {@code count} entries, added to two places of a sum. */
  void addProduct(Column other, int count, double[] sum, int at) {
    double[] otherRe = other.re;
    double[] otherIm = other.im;
    double reRe = 0;
    double imIm = 0;
    double reIm = 0;
    double imRe = 0;
    for (int row = 0; row < count; row++) {
      reRe += re[row] * otherRe[row];
      imIm += im[row] * otherIm[row];
      reIm += re[row] * otherIm[row];
      imRe += im[row] * otherRe[row];
    }
    sum[at] += reRe + imIm;
    sum[at + 1] += reIm - imRe;
  }

  /** Adds a multiple of another column's first {@code count} entries. */
  void add(double factorRe, double factorIm, Column other, int count) {
    double[] otherRe = other.re;
    double[] otherIm = other.im;
    for (int row = 0; row < count; row++) {
      double a = otherRe[row];
      double b = otherIm[row];
      re[row] += factorRe * a - factorIm * b;
      im[row] += factorRe * b + factorIm * a;
    }
  }

  /** Becomes the product of two columns, of which it may be one. */
  void setProduct(Column left, Column right, int count) {
    for (int row = 0; row < count; row++) {
      double productRe = left.re[row] * right.re[row] - left.im[row] * right.im[row];
      double productIm = left.re[row] * right.im[row] + left.im[row] * right.re[row];
      re[row] = productRe;
      im[row] = productIm;
    }
  }

  void fill(double value) {
    Arrays.fill(re, value);
    Arrays.fill(im, 0);
  }

  void divide(double divisor) {
    for (int row = 0; row < re.length; row++) {
      re[row] /= divisor;
      im[row] /= divisor;
    }
  }

  double power(int row) {
    return re[row] * re[row] + im[row] * im[row];
  }

  /** The largest real or imaginary part. */
  double peak() {
    double peak = 0;
    for (int row = 0; row < re.length; row++) {
      peak = Math.max(peak, Math.max(Math.abs(re[row]), Math.abs(im[row])));
    }
    return peak;
  }
}
