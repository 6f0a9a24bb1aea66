package dev.argand.core.numerics;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.Complex;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The discrete Fourier transform of one size, for measurements. Immutable.
 *
 * <p>A power of two is halved again and again. Any other size becomes, after Bluestein, a
 * convolution with a chirp, which transforms of a larger power of two compute.
 */
public final class Fourier {
  private final int size;
  private final double[] cos;
  private final double[] sin;
  private final @Nullable Chirp chirp;

  /** Prepares transforms of this size. */
  public Fourier(int size) {
    checkArgument(size > 1, "a transform of %s entries", size);
    this.size = size;
    chirp = Integer.bitCount(size) == 1 ? null : new Chirp(size);
    cos = new double[size / 2];
    sin = new double[size / 2];
    for (int at = 0; at < size / 2; at++) {
      cos[at] = Math.cos(2 * Math.PI * at / size);
      sin[at] = -Math.sin(2 * Math.PI * at / size);
    }
  }

  /** An entry of the periodic Hann window. */
  public static double hann(int at, int size) {
    return (1 - Math.cos(2 * Math.PI * at / size)) / 2;
  }

  /** Replaces x by Σ x(n) · e^(−2πikn / size). */
  public void transform(double[] re, double[] im) {
    if (chirp != null) {
      chirp.transform(re, im);
      return;
    }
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

  /** With c(n) = e^(−πin² / size), the transform is c · ((x · c) ∗ conj c). */
  private static final class Chirp {
    private final Complex[] chirp;
    private final Fourier padded;
    private final double[] kernelRe;
    private final double[] kernelIm;

    Chirp(int size) {
      chirp = new Complex[size];
      Arrays.setAll(
          chirp, at -> Complex.polar(1, -Math.PI * (double) ((long) at * at % (2L * size)) / size));
      padded = new Fourier(4 * Integer.highestOneBit(size));
      kernelRe = new double[padded.size];
      kernelIm = new double[padded.size];
      for (int lag = 1 - size; lag < size; lag++) {
        put(chirp[Math.abs(lag)].conj(), kernelRe, kernelIm, Math.floorMod(lag, padded.size));
      }
      padded.transform(kernelRe, kernelIm);
    }

    void transform(double[] re, double[] im) {
      double[] workRe = new double[padded.size];
      double[] workIm = new double[padded.size];
      for (int at = 0; at < chirp.length; at++) {
        put(new Complex(re[at], im[at]).times(chirp[at]), workRe, workIm, at);
      }
      padded.transform(workRe, workIm);
      for (int at = 0; at < padded.size; at++) {
        Complex kernel = new Complex(kernelRe[at], kernelIm[at]);
        put(new Complex(workRe[at], workIm[at]).times(kernel).conj(), workRe, workIm, at);
      }
      // Conjugating before and after a transform inverts it.
      padded.transform(workRe, workIm);
      for (int at = 0; at < chirp.length; at++) {
        put(
            new Complex(workRe[at], -workIm[at]).times(chirp[at]).times(1.0 / padded.size),
            re,
            im,
            at);
      }
    }

    private static void put(Complex value, double[] re, double[] im, int at) {
      re[at] = value.re();
      im[at] = value.im();
    }
  }
}
