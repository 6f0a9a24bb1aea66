package dev.argand.signal;

import dev.argand.core.Complex;
import dev.argand.core.Tensor;
import dev.argand.core.numerics.Fourier;
import dev.argand.nn.Recording;
import java.util.Arrays;

/** Some instants of one channel, with the arithmetic that finding an offset needs. */
final class Wave {
  final double[] re;
  final double[] im;

  private Wave(double[] re, double[] im) {
    this.re = re;
    this.im = im;
  }

  /** Some instants of a recording's first channel. */
  static Wave of(Recording recording, int from, int to) {
    return of(recording.read(from, to), 0);
  }

  /** One channel of [1, channels, instants]. */
  static Wave of(Tensor signal, int channel) {
    Tensor values = signal.slice(1, channel, channel + 1);
    return new Wave(values.realPart().toDoubles(), values.imaginaryPart().toDoubles());
  }

  int length() {
    return re.length;
  }

  double power(int at) {
    return re[at] * re[at] + im[at] * im[at];
  }

  Complex sum() {
    return new Complex(Arrays.stream(re).sum(), Arrays.stream(im).sum());
  }

  Wave centred() {
    Complex mean = sum().times(1.0 / length());
    return new Wave(
        Arrays.stream(re).map(value -> value - mean.re()).toArray(),
        Arrays.stream(im).map(value -> value - mean.im()).toArray());
  }

  /** Shifted in frequency, where the first entry is instant {@code start} of its recording. */
  Wave turned(double frequency, long start) {
    if (frequency == 0) {
      return this;
    }
    Wave turned = new Wave(new double[length()], new double[length()]);
    for (int at = 0; at < length(); at++) {
      double angle = 2 * Math.PI * (frequency * (double) (start + at) % 1);
      double cos = Math.cos(angle);
      double sin = Math.sin(angle);
      turned.re[at] = re[at] * cos - im[at] * sin;
      turned.im[at] = re[at] * sin + im[at] * cos;
    }
    return turned;
  }

  /** this(n) · conj(other(n − lag)), and zero where the other has ended. */
  Wave against(Wave other, int lag) {
    Wave product = new Wave(new double[length()], new double[length()]);
    for (int at = Math.max(0, lag); at < Math.min(length(), other.length() + lag); at++) {
      product.re[at] = re[at] * other.re[at - lag] + im[at] * other.im[at - lag];
      product.im[at] = im[at] * other.re[at - lag] - re[at] * other.im[at - lag];
    }
    return product;
  }

  /** The transform, padded to at least twice the length. */
  Wave spectrum() {
    int size = Integer.highestOneBit(2 * length() - 1) * 2;
    return new Wave(Arrays.copyOf(re, size), Arrays.copyOf(im, size)).transformed();
  }

  /** The sum of {@link #against} for every lag, which is the index modulo the length. */
  Wave correlation(Wave other) {
    // Swapping the parts before and after a transform inverts it.
    Wave product = spectrum().against(other.spectrum(), 0);
    Wave swapped = new Wave(product.im, product.re).transformed();
    return new Wave(
        Arrays.stream(swapped.im).map(value -> value / swapped.length()).toArray(),
        Arrays.stream(swapped.re).map(value -> value / swapped.length()).toArray());
  }

  private Wave transformed() {
    new Fourier(length()).transform(re, im);
    return this;
  }

  /** The index of the largest entry, with the second half counted as negative. */
  int peak() {
    int best = 0;
    for (int at = 1; at < length(); at++) {
      best = power(at) > power(best) ? at : best;
    }
    return best < length() / 2 ? best : best - length();
  }

  /** The power at a place between entries, counted around the ends. */
  double powerAt(double place) {
    double sumRe = 0;
    double sumIm = 0;
    for (int near = (int) place - Offset.HALF_TAPS; near <= place + Offset.HALF_TAPS; near++) {
      double tap = Offset.tap(near - place);
      sumRe += tap * re[Math.floorMod(near, length())];
      sumIm += tap * im[Math.floorMod(near, length())];
    }
    return sumRe * sumRe + sumIm * sumIm;
  }

  /** The place of the greatest power within one entry of an index, by ternary search. */
  double peakNear(int index) {
    double low = index - 1.0;
    double high = index + 1.0;
    while (high - low > 1e-6) {
      double third = (high - low) / 3;
      if (powerAt(low + third) < powerAt(high - third)) {
        low += third;
      } else {
        high -= third;
      }
    }
    return (low + high) / 2;
  }

  double energy(int from, int to) {
    double energy = 0;
    for (int at = Math.max(0, from); at < Math.min(length(), to); at++) {
      energy += power(at);
    }
    return energy;
  }
}
