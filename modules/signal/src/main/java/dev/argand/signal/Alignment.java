package dev.argand.signal;

import dev.argand.core.Complex;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Recording;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How a target recording lies against its input: its delay, fractions included, and its offset in
 * frequency. Both are found by correlating the first channels in the middle of the recordings.
 */
public final class Alignment {
  /** The lengths that are correlated in turn; a delay of up to about half of one is found. */
  private static final int[] WINDOWS = {1 << 14, 1 << 18};

  private static final int SHORTEST = 128;

  /** The share of the target's power that a copy of the input must explain. */
  private static final double RESEMBLANCE = 0.4;

  /** A drift of phase across the recording, in radians, that alone holds a fit to −25 dB. */
  private static final double HARMFUL_DRIFT = 0.2;

  private static final double NEGLIGIBLE_DRIFT = 0.01;

  private final Recording input;
  private final Recording target;
  private final int length;
  private final int start;
  private final Wave x;
  private final Wave y;
  private final double frequency;
  private final Wave correlation;
  private final double delay;

  private Alignment(Recording input, Recording target, int window) {
    this.input = input;
    this.target = target;
    length = commonLength(input, target);
    start = Math.max(0, (length - window) / 2);
    x = Wave.of(input, start, Math.min(length, start + window)).centred();
    y = Wave.of(target, start, Math.min(length, start + window)).centred();
    boolean complex = isComplex(input) && isComplex(target);
    frequency = complex ? roughFrequency() : 0;
    correlation = y.turned(-frequency, start).correlation(x);
    delay = correlation.peakNear(correlation.peak());
  }

  private static int commonLength(Recording input, Recording target) {
    return Math.clamp(Math.min(input.length(), target.length()), 0, Shape.MAX_SIZE);
  }

  private static boolean isComplex(Recording recording) {
    return recording.read(0, 1).domain() == Domain.COMPLEX;
  }

  /** Measures two recordings; empty if the target does not resemble the input at any offset. */
  public static Optional<Alignment> of(Recording input, Recording target) {
    int length = commonLength(input, target);
    for (int window : length < SHORTEST ? new int[0] : WINDOWS) {
      Alignment found = new Alignment(input, target, window);
      if (found.resemblance(found.delay) > RESEMBLANCE
          && found.x.length() - Math.abs(found.delay) > found.x.length() / 4.0) {
        return Optional.of(found);
      }
      if (window >= length) {
        break;
      }
    }
    return Optional.empty();
  }

  /**
   * A frequency offset hides the delay from plain correlation, but only rotates the products of
   * neighbours. At the right delay, target · conj(input) is a tone.
   */
  private double roughFrequency() {
    int plain = y.correlation(x).peak();
    int byNeighbours = y.against(y, 1).centred().correlation(x.against(x, 1).centred()).peak();
    Wave tone =
        IntStream.of(plain, byNeighbours)
            .distinct()
            .mapToObj(lag -> y.against(x, lag).spectrum())
            .max(Comparator.comparingDouble(spectrum -> spectrum.powerAt(spectrum.peak())))
            .orElseThrow();
    int bin = tone.peak();
    return refined(bin / (double) tone.length(), plain, byNeighbours);
  }

  /** Sharpens a frequency by the phase between ever more distant stretches of the recordings. */
  private double refined(double rough, int... lags) {
    int lag =
        IntStream.of(lags)
            .boxed()
            .max(
                Comparator.comparingDouble(
                    each -> y.turned(-rough, 0).against(x, each).sum().abs()))
            .orElseThrow();
    int first = Math.max(0, lag);
    int overlap = length - Math.abs(lag);
    int stretch = Math.min(x.length(), overlap) / 2;
    double sharp = rough;
    int covered = 0;
    for (long span = 2L * stretch; span > 0 && covered < overlap; span *= 4) {
      covered = (int) Math.min(span, overlap);
      int early = Math.clamp(start, first, first + overlap - covered);
      int distance = covered - stretch;
      Complex turn =
          phasor(early + distance, stretch, lag, sharp)
              .times(phasor(early, stretch, lag, sharp).conj());
      sharp += Math.atan2(turn.im(), turn.re()) / (2 * Math.PI * distance);
    }
    return sharp;
  }

  private Complex phasor(int from, int count, int lag, double removed) {
    return Wave.of(target, from, from + count)
        .turned(-removed, from)
        .against(Wave.of(input, from - lag, from - lag + count), 0)
        .sum();
  }

  /** The share of the target's power that the input explains at a delay. */
  private double resemblance(double at) {
    int lag = (int) Math.round(at);
    double energy = x.energy(-lag, x.length() - lag) * y.energy(lag, y.length() + lag);
    return energy > 0 ? correlation.powerAt(at) / energy : 0;
  }

  /** Whether the phase drifts by more than this, beyond what noise and distortion could feign. */
  private boolean drifts(double radians) {
    double unexplained = Math.max(0, 1 / resemblance(delay) - 1);
    double doubt = 30 * Math.sqrt(unexplained / x.length());
    return 2 * Math.PI * Math.abs(frequency) * length > radians + doubt;
  }

  /** The input's instants that the target has too, less eight at each end of the target. */
  public Recording input() {
    return offset().trim(input, target);
  }

  /** The target without its delay and frequency offset, at the instants of {@link #input}. */
  public Recording target() {
    return offset().correct(input, target);
  }

  /** What the target does, such as "lags the input by 300.00 samples". */
  @Override
  public String toString() {
    return offset().toString();
  }

  private Offset offset() {
    return new Offset(delay, drifts(NEGLIGIBLE_DRIFT) ? frequency : 0);
  }

  /** Whether the offset is clearly more than a model of this reach can make up for. */
  public boolean isBeyond(Reach reach) {
    int latest = Math.min(reach.before(), x.length());
    int earliest = -Math.min(reach.after(), x.length());
    if (drifts(HARMFUL_DRIFT)) {
      return true;
    }
    if (delay >= earliest && delay <= latest) {
      return false;
    }
    int best =
        IntStream.rangeClosed(earliest, latest)
            .boxed()
            .max(
                Comparator.comparingDouble(
                    lag -> correlation.power(Math.floorMod(lag, correlation.length()))))
            .orElse(0);
    return 1 - resemblance(best) > 2 * (1 - resemblance(delay)) + 0.02;
  }
}
