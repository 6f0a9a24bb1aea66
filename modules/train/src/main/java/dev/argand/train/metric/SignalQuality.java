package dev.argand.train.metric;

import dev.argand.core.Tensor;
import java.util.OptionalDouble;

/**
 * How cleanly a signal carries its reference.
 *
 * @param evmDb the error vector magnitude; see {@link Errors#evmDb}
 * @param acprDb the adjacent-channel power ratio, if the bandwidth is known
 * @param powerDb the mean power, in dB over an amplitude of 1
 * @param peak the largest amplitude
 */
public record SignalQuality(double evmDb, OptionalDouble acprDb, double powerDb, double peak) {
  /** Measures signals along the last axis; the bandwidth is a fraction of the sample rate. */
  public static SignalQuality of(Tensor signal, Tensor reference, OptionalDouble bandwidth) {
    Errors errors = new Errors();
    errors.add(signal, reference);
    double energy = 0;
    double peak = 0;
    for (int at = 0; at < signal.size(); at++) {
      double square = signal.re(at) * signal.re(at) + signal.im(at) * signal.im(at);
      energy += square;
      peak = Math.max(peak, square);
    }
    return new SignalQuality(
        errors.evmDb(),
        bandwidth.stream().map(width -> acprDb(signal, width)).findFirst(),
        10 * Math.log10(energy / signal.size()),
        Math.sqrt(peak));
  }

  private static double acprDb(Tensor signal, double bandwidth) {
    Leakage leakage = new Leakage(bandwidth);
    leakage.add(signal);
    return leakage.acprDb();
  }
}
