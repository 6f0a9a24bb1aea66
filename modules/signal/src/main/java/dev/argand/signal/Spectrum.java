package dev.argand.signal;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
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
    Arrays.setAll(hann, at -> (1 - Math.cos(2 * Math.PI * at / size)) / 2);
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
   * The energy in a main channel, centred on zero, and in its two neighbours, gathered signal by
   * signal. All three are equally wide, with no gap.
   */
  public static final class Leakage {
    private final double bandwidth;
    private final Spectrum spectrum = new Spectrum(Spectrum.WINDOW);
    private long entries;
    private long leftOut;

    /** For channels this fraction of the sample rate wide. */
    public Leakage(double bandwidth) {
      if (!(bandwidth > 0 && 3 * bandwidth <= 1)) {
        throw new ArgandException(
            "the bandwidth is "
                + bandwidth
                + " of the sample rate; three channels fit only if it is above 0 and at most 1/3");
      }
      this.bandwidth = bandwidth;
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
     * The adjacent-channel power ratio in dB: the stronger neighbour over the main channel. A
     * signal shorter than a {@linkplain Spectrum#WINDOW window}, such as a last segment, does not
     * count.
     *
     * @throws ArgandException if such signals make up half of the data or more
     */
    public double acprDb() {
      if (2 * leftOut >= entries) {
        throw new ArgandException(
            "ACPR needs signals of at least %d instants, since a shorter window itself leaks into the adjacent channels; give longer samples, or the whole recording"
                .formatted(Spectrum.WINDOW));
      }
      double neighbour =
          Math.max(spectrum.band(-bandwidth, bandwidth), spectrum.band(bandwidth, bandwidth));
      return 10 * Math.log10(neighbour / spectrum.band(0, bandwidth));
    }
  }
}
