package dev.argand.train.metric;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;

/**
 * The energy in a main channel, centred on zero, and in its two neighbours, gathered signal by
 * signal. All three are equally wide, with no gap.
 */
public final class Leakage {
  private final double bandwidth;
  private double lower;
  private double main;
  private double upper;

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

  /** Adds signals along the last axis. */
  public void add(Tensor signals) {
    Spectrum spectrum = Spectrum.of(signals);
    lower += signals.size() * spectrum.band(-bandwidth, bandwidth);
    main += signals.size() * spectrum.band(0, bandwidth);
    upper += signals.size() * spectrum.band(bandwidth, bandwidth);
  }

  /** The adjacent-channel power ratio in dB: the stronger neighbour over the main channel. */
  public double acprDb() {
    return 10 * Math.log10(Math.max(lower, upper) / main);
  }
}
