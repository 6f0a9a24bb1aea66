package dev.argand.signal;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;

/**
 * The energy in a main channel, centred on zero, and in its two neighbours, gathered signal by
 * signal. All three are equally wide, with no gap.
 */
public final class Leakage {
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
   * The adjacent-channel power ratio in dB: the stronger neighbour over the main channel. A signal
   * shorter than a {@linkplain Spectrum#WINDOW window}, such as a last segment, does not count.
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
