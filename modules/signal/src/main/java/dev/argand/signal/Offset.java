package dev.argand.signal;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.nn.Recording;
import java.util.Arrays;
import java.util.Locale;

/**
 * How a target recording lies against its input: target(n) ≈ g · input(n − delay) · e^(2πi ·
 * frequency · n).
 *
 * @param delay in instants, fractions included
 * @param frequency in cycles per instant
 */
record Offset(double delay, double frequency) {
  /** The taps on each side of the filter that delays by a fraction. */
  static final int HALF_TAPS = 32;

  /** The instants at each end of the target that have too few neighbours to interpolate well. */
  private static final int EDGE = 8;

  /** The weight of a sample at this distance, in band-limited interpolation (Blackman window). */
  static double tap(double distance) {
    double turn = Math.PI * distance;
    double window = 0.42 + 0.5 * Math.cos(turn / HALF_TAPS) + 0.08 * Math.cos(2 * turn / HALF_TAPS);
    return distance == 0 ? 1 : Math.abs(distance) >= HALF_TAPS ? 0 : window * Math.sin(turn) / turn;
  }

  /** The input's instants that the target has too. */
  Recording trim(Recording input, Recording target) {
    long end = Math.min(input.length(), target.length() - EDGE - Math.round(delay));
    if (firstKept() >= end) {
      throw new ArgandException("input and target do not overlap");
    }
    return input.slice(firstKept(), end);
  }

  private long firstKept() {
    return Math.max(0, EDGE - Math.round(delay));
  }

  /** The target without this offset, at the instants that {@link #trim} keeps. */
  Recording correct(Recording input, Recording target) {
    long first = firstKept() + Math.round(delay);
    return Recording.of(
        trim(input, target).length(), (from, to) -> interpolate(target, first + from, first + to));
  }

  private Tensor interpolate(Recording target, long first, long last) {
    long start = Math.max(0, first - HALF_TAPS);
    Tensor near = target.read(start, Math.min(target.length(), last + HALF_TAPS));
    int count = (int) (last - first);
    double fraction = delay - (double) Math.round(delay);
    double[] taps = new double[2 * HALF_TAPS + 1];
    Arrays.setAll(taps, index -> tap(index - HALF_TAPS - fraction));
    Tensor.Builder result =
        Tensor.builder(near.shape().with(2, count), near.domain(), Precision.DOUBLE);
    for (int channel = 0; channel < near.shape().get(1); channel++) {
      Wave wave = Wave.of(near, channel).turned(-frequency, start);
      for (int at = 0; at < count; at++) {
        int firstTap = (int) (first - start) + at - HALF_TAPS;
        int end = Math.min(wave.length(), firstTap + taps.length);
        double re = 0;
        double im = 0;
        for (int source = Math.max(0, firstTap); source < end; source++) {
          re += taps[source - firstTap] * wave.re[source];
          im += taps[source - firstTap] * wave.im[source];
        }
        result.set(channel * count + at, re, near.domain() == Domain.REAL ? 0 : im);
      }
    }
    return result.build();
  }

  @Override
  public String toString() {
    String time =
        String.format(
            Locale.ROOT,
            "%s the input by %.2f samples",
            delay < 0 ? "leads" : "lags",
            Math.abs(delay));
    return frequency == 0
        ? time
        : time
            + String.format(
                Locale.ROOT, " and is shifted in frequency by %.4g of the sample rate", frequency);
  }
}
