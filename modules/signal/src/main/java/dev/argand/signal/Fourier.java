package dev.argand.signal;

import static com.google.common.base.Preconditions.checkArgument;

/** The discrete Fourier transform of one size, a power of two, for measurements. Immutable. */
final class Fourier {
  private final int size;
  private final double[] cos;
  private final double[] sin;

  /** Prepares transforms of this size. */
  Fourier(int size) {
    checkArgument(size > 1 && Integer.bitCount(size) == 1, "%s is not a power of two", size);
    this.size = size;
    cos = new double[size / 2];
    sin = new double[size / 2];
    for (int at = 0; at < size / 2; at++) {
      cos[at] = Math.cos(2 * Math.PI * at / size);
      sin[at] = -Math.sin(2 * Math.PI * at / size);
    }
  }

  /** Replaces x by Σ x(n) · e^(−2πikn / size). */
  void transform(double[] re, double[] im) {
    reverseBits(re);
    reverseBits(im);
    for (int half = 1; half < size; half *= 2) {
      int step = size / 2 / half;
      for (int block = 0; block < size; block += 2 * half) {
        for (int low = block, turn = 0; low < block + half; low++, turn += step) {
          int high = low + half;
          double turnedRe = re[high] * cos[turn] - im[high] * sin[turn];
          double turnedIm = re[high] * sin[turn] + im[high] * cos[turn];
          re[high] = re[low] - turnedRe;
          im[high] = im[low] - turnedIm;
          re[low] += turnedRe;
          im[low] += turnedIm;
        }
      }
    }
  }

  private void reverseBits(double[] values) {
    for (int at = 0; at < size; at++) {
      int reversed = Integer.reverse(at) >>> Integer.numberOfLeadingZeros(size - 1);
      if (at < reversed) {
        double kept = values[at];
        values[at] = values[reversed];
        values[reversed] = kept;
      }
    }
  }
}
