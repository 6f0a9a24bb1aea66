package dev.argand.train.metric;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;

/**
 * A power spectrum by Welch's method: Hann windows that overlap by half. Frequencies and bandwidths
 * are fractions of the sample rate.
 */
public final class Spectrum {
  private static final int LONGEST_WINDOW = 2048;

  private final double[] power;

  private Spectrum(double[] power) {
    this.power = power;
  }

  /** The spectrum of signals along the last axis, averaged over all other axes. */
  public static Spectrum of(Tensor signals) {
    int length = signals.shape().get(signals.shape().rank() - 1);
    if (length < 2) {
      throw new ArgandException("a spectrum needs at least two instants");
    }
    int size = Math.min(LONGEST_WINDOW, Integer.highestOneBit(length));
    Fourier fourier = new Fourier(size);
    double[] hann = new double[size];
    for (int at = 0; at < size; at++) {
      hann[at] = (1 - Math.cos(2 * Math.PI * at / size)) / 2;
    }
    double[] power = new double[size];
    double[] re = new double[size];
    double[] im = new double[size];
    double windowEnergy = 0;
    for (int signal = 0; signal < signals.size(); signal += length) {
      for (int start = signal; start + size <= signal + length; start += size / 2) {
        for (int at = 0; at < size; at++) {
          re[at] = hann[at] * signals.re(start + at);
          im[at] = hann[at] * signals.im(start + at);
          windowEnergy += hann[at] * hann[at];
        }
        fourier.transform(re, im);
        for (int at = 0; at < size; at++) {
          power[(at + size / 2) % size] += re[at] * re[at] + im[at] * im[at];
        }
      }
    }
    for (int at = 0; at < size; at++) {
      power[at] /= windowEnergy * size;
    }
    return new Spectrum(power);
  }

  /** The power in each bin, from frequency −1/2 upward. The bins add up to the mean power. */
  public double[] power() {
    return power.clone();
  }

  /** The power within half a bandwidth of a frequency. A bin on the edge counts in part. */
  public double band(double centre, double bandwidth) {
    double low = (centre - bandwidth / 2 + 0.5) * power.length;
    double high = (centre + bandwidth / 2 + 0.5) * power.length;
    double sum = 0;
    for (int bin = (int) Math.round(low); bin - 0.5 < high; bin++) {
      double inside = Math.min(high, bin + 0.5) - Math.max(low, bin - 0.5);
      sum += inside * power[Math.floorMod(bin, power.length)];
    }
    return sum;
  }
}
