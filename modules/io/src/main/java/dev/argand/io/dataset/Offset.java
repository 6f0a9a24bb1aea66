package dev.argand.io.dataset;

import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.io.DataArray;
import dev.argand.io.Spool;
import java.util.Arrays;
import java.util.Locale;

/**
 * How a target recording lies against its input: target(n) ≈ g · input(n − delay) · e^(2πi ·
 * frequency · n).
 *
 * @param delay in instants, fractions included
 * @param frequency in cycles per instant
 */
public record Offset(double delay, double frequency) {
  /** The taps on each side of the filter that delays by a fraction. */
  static final int HALF_TAPS = 32;

  /** The instants at each end of the target that have too few neighbours to interpolate well. */
  private static final int EDGE = 8;

  private static final int BLOCK = 1 << 16;

  /** The weight of a sample at this distance, in band-limited interpolation (Blackman window). */
  static double tap(double distance) {
    double turn = Math.PI * distance;
    double window = 0.42 + 0.5 * Math.cos(turn / HALF_TAPS) + 0.08 * Math.cos(2 * turn / HALF_TAPS);
    return distance == 0 ? 1 : Math.abs(distance) >= HALF_TAPS ? 0 : window * Math.sin(turn) / turn;
  }

  /** The input's instants [instants, channels] that the target has too. */
  DataArray trim(DataArray input, DataArray target) {
    int from = firstKept();
    int to = (int) Math.min(input.shape().get(0), target.shape().get(0) - EDGE - Math.round(delay));
    if (from >= to) {
      throw new ArgandException("input and target do not overlap");
    }
    return input.slice(0, from, to);
  }

  private int firstKept() {
    return (int) Math.max(0, EDGE - Math.round(delay));
  }

  /** The target without this offset, at the instants that {@link #trim} keeps. */
  DataArray correct(DataArray input, DataArray target) {
    int first = firstKept() + (int) Math.round(delay);
    int end = first + trim(input, target).shape().get(0);
    Spool corrected = new Spool();
    for (long from = first; from < end; from += BLOCK) {
      corrected.add(correct(target, (int) from, (int) Math.min(end, from + BLOCK)));
    }
    return corrected.finish();
  }

  private Tensor correct(DataArray target, int from, int to) {
    int start = Math.max(0, from - HALF_TAPS);
    int end = Math.min(target.shape().get(0), to + HALF_TAPS);
    int channels = target.shape().get(1);
    double fraction = delay - (double) Math.round(delay);
    double[] taps = new double[2 * HALF_TAPS + 1];
    Arrays.setAll(taps, index -> tap(index - HALF_TAPS - fraction));
    Tensor.Builder result =
        Tensor.builder(target.shape().with(0, to - from), target.domain(), Precision.DOUBLE);
    for (int channel = 0; channel < channels; channel++) {
      Wave wave = Wave.of(target.at(1, channel), start, end).turned(-frequency, start);
      for (int at = from; at < to; at++) {
        double re = 0;
        double im = 0;
        for (int near = Math.max(start, at - HALF_TAPS);
            near < Math.min(end, at + HALF_TAPS + 1);
            near++) {
          re += taps[near - at + HALF_TAPS] * wave.re[near - start];
          im += taps[near - at + HALF_TAPS] * wave.im[near - start];
        }
        result.set((at - from) * channels + channel, re, target.domain() == Domain.REAL ? 0 : im);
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
