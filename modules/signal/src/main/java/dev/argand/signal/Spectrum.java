package dev.argand.signal;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.numerics.Fourier;
import dev.argand.core.plugin.Metric;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A power spectrum by Welch's method: Hann windows that overlap by half, and one more that ends
 * with the signal. It is gathered piece by piece, and does not depend on where the pieces are cut.
 * Frequencies and bandwidths are fractions of the sample rate.
 */
public final class Spectrum {
  /** The instants in a window. A shorter one would smear a channel into its neighbours. */
  public static final int WINDOW = 2048;

  private final int size;
  private final Fourier fourier;
  private final double[] hann;
  private final double[] sums;
  private double windowEnergy;

  /** The latest window of a signal that goes on, and the instants that have come since. */
  private @Nullable Tensor held;

  private int nextStart;

  /** Nothing gathered yet. */
  Spectrum(int size) {
    this.size = size;
    fourier = new Fourier(size);
    sums = new double[size];
    hann = new double[size];
    Arrays.setAll(hann, at -> Fourier.hann(at, size));
  }

  /**
   * The spectrum of signals along the last axis, averaged over all other axes. Signals shorter than
   * {@link #WINDOW} get shorter windows, and so fewer bins.
   */
  public static Spectrum of(Tensor signals) {
    int length = lengthOf(signals);
    if (length < 2) {
      throw new ArgandException("a spectrum needs at least two instants");
    }
    Spectrum spectrum = new Spectrum(Math.min(WINDOW, Integer.highestOneBit(length)));
    spectrum.add(signals, false);
    return spectrum;
  }

  private static int lengthOf(Tensor signals) {
    return signals.shape().get(signals.shape().rank() - 1);
  }

  /**
   * Adds signals along the last axis. If they continue, the next call extends them.
   *
   * @return the entries that were left out, since their signals ended before they filled a window
   */
  int add(Tensor more, boolean continues) {
    int axis = more.shape().rank() - 1;
    Tensor signals = held == null ? more : Tensor.concat(axis, List.of(held, more));
    int length = lengthOf(signals);
    int start = nextStart;
    for (; start + size <= length; start += size / 2) {
      addWindows(signals, start);
    }
    int latest = Math.max(0, start - size / 2);
    held = continues ? signals.slice(axis, latest, length) : null;
    nextStart = continues ? start - latest : 0;
    if (!continues && latest + size < length) {
      addWindows(signals, length - size);
    }
    return continues || length >= size ? 0 : signals.size();
  }

  /** Adds each signal's window that starts at this instant. */
  private void addWindows(Tensor signals, int start) {
    double[] re = new double[size];
    double[] im = new double[size];
    for (int first = start; first < signals.size(); first += lengthOf(signals)) {
      for (int at = 0; at < size; at++) {
        re[at] = hann[at] * signals.re(first + at);
        im[at] = hann[at] * signals.im(first + at);
        windowEnergy += hann[at] * hann[at];
      }
      fourier.transform(re, im);
      for (int at = 0; at < size; at++) {
        sums[(at + size / 2) % size] += re[at] * re[at] + im[at] * im[at];
      }
    }
  }

  /** The power in each bin, from frequency −1/2 upward. The bins add up to the mean power. */
  public double[] power() {
    return Arrays.stream(sums).map(sum -> sum / (windowEnergy * size)).toArray();
  }

  /** The power within half a bandwidth of a frequency. A bin on the edge counts in part. */
  public double band(double centre, double bandwidth) {
    double[] power = power();
    double low = (centre - bandwidth / 2 + 0.5) * power.length;
    double high = (centre + bandwidth / 2 + 0.5) * power.length;
    double sum = 0;
    for (int bin = (int) Math.round(low); bin - 0.5 < high; bin++) {
      double inside = Math.min(high, bin + 0.5) - Math.max(low, bin - 0.5);
      sum += inside * power[Math.floorMod(bin, power.length)];
    }
    return sum;
  }

  /**
   * Equal carriers side by side, centred on zero together. Frequencies are fractions of the sample
   * rate: five carriers of 40 MHz with filters of 38.16 MHz are {@code new Carriers(5, 40e6 / rate,
   * 0.92e6 / rate)}.
   *
   * @param count how many there are
   * @param spacing from one's centre to the next, which is also the width of a channel
   * @param guardBand what the measuring filter leaves out at each edge of a channel
   */
  public record Carriers(int count, double spacing, double guardBand) {
    /** Allows for the rounding of a fraction such as 1/3. */
    private static final double WHOLE_RATE = 1 + 1e-12;

    /** Checks that the carriers and an adjacent channel on each side fit into the sample rate. */
    public Carriers {
      if (count < 1) {
        throw new ArgandException("there is at least 1 carrier, not " + count);
      }
      if (!(guardBand >= 0) || (spacing > 0 && 2 * guardBand >= spacing)) {
        throw new ArgandException(
            "the guard band is %s of the sample rate, but must be from 0 to under half the spacing, %s"
                .formatted(guardBand, spacing));
      }
      if (!(spacing > 0 && (count + 2) * spacing - 2 * guardBand <= WHOLE_RATE)) {
        throw new ArgandException(
            "a channel's bandwidth is %s of the sample rate; %d carrier(s) and two adjacent channels fit only if it is above 0 and at most 1/%d"
                .formatted(spacing, count, count + 2));
      }
    }

    /** One carrier that fills this fraction of the sample rate, with no guard band. */
    public static Carriers band(double fraction) {
      return new Carriers(1, fraction, 0);
    }

    /** The width of all the carriers' channels together. */
    public double bandwidth() {
      return count * spacing;
    }
  }

  /**
   * The power of the outermost carriers and of the channels beside them, each through a square
   * filter, gathered signal by signal.
   */
  public static final class Leakage {
    /** With this many bins between two filters, a Hann window leaks less than −65 dB across. */
    private static final int BINS_IN_GAP = 6;

    private static final int LONGEST_WINDOW = 1 << 15;

    private final Carriers carriers;
    private final Spectrum spectrum;
    private long entries;
    private long leftOut;

    /** For one channel, this fraction of the sample rate wide. */
    public Leakage(double bandwidth) {
      this(Carriers.band(bandwidth), WINDOW);
    }

    /**
     * For signals of at least this length, up to which a narrow guard band lengthens the window.
     */
    public Leakage(Carriers carriers, long length) {
      double gap = 2 * carriers.guardBand();
      int window = WINDOW;
      while (gap > 0
          && window * gap < BINS_IN_GAP
          && 2L * window <= Math.min(length, LONGEST_WINDOW)) {
        window *= 2;
      }
      this.carriers = carriers;
      this.spectrum = new Spectrum(window);
    }

    /** Adds whole signals along the last axis. */
    public void add(Tensor signals) {
      add(signals, false);
    }

    /** Adds signals along the last axis. If they continue, the next call extends them. */
    public void add(Tensor signals, boolean continues) {
      entries += signals.size();
      leftOut += spectrum.add(signals, continues);
    }

    /**
     * Whether there are figures. A signal shorter than a {@linkplain Spectrum#WINDOW window}, such
     * as a last segment, does not count, and they are refused if such signals make up half of the
     * data or more.
     */
    public boolean hasSpectrum() {
      return 2 * leftOut < entries;
    }

    /** The adjacent-channel power ratio in dB, which is minus the worse of the two ACLRs. */
    public double acprDb() {
      return -Math.min(lowerAclrDb(), upperAclrDb());
    }

    /** The power of the lowest carrier over that of the channel below it, in dB. */
    public double lowerAclrDb() {
      return aclrDb(-1);
    }

    /** The power of the highest carrier over that of the channel above it, in dB. */
    public double upperAclrDb() {
      return aclrDb(1);
    }

    private double aclrDb(int side) {
      if (!hasSpectrum()) {
        throw new ArgandException(
            "ACPR needs signals of at least %d instants, as does ACLR, since a shorter window itself leaks into the adjacent channels; give longer samples, or the whole recording"
                .formatted(spectrum.size));
      }
      double outermost = side * (carriers.bandwidth() - carriers.spacing()) / 2;
      double filter = carriers.spacing() - 2 * carriers.guardBand();
      return -Metric.decibels(
          spectrum.band(outermost + side * carriers.spacing(), filter),
          spectrum.band(outermost, filter));
    }
  }
}
