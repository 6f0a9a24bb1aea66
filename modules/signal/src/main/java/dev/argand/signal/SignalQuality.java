package dev.argand.signal;

import dev.argand.core.Tensor;
import java.util.Optional;
import java.util.OptionalDouble;

/** How cleanly a signal carries its reference, gathered piece by piece. */
public final class SignalQuality {
  private final Errors errors = new Errors();
  private final Optional<Leakage> leakage;
  private double energy;
  private double peakSquare;
  private long entries;

  /** The bandwidth, if it is known, is a fraction of the sample rate. */
  public SignalQuality(OptionalDouble bandwidth) {
    leakage = bandwidth.stream().mapToObj(Leakage::new).findFirst();
  }

  /** Adds signals and their references, [samples, …, instants]. */
  public void add(Tensor signal, Tensor reference) {
    errors.add(signal, reference);
    leakage.ifPresent(channels -> channels.add(signal));
    for (int at = 0; at < signal.size(); at++) {
      double square = signal.re(at) * signal.re(at) + signal.im(at) * signal.im(at);
      energy += square;
      peakSquare = Math.max(peakSquare, square);
    }
    entries += signal.size();
  }

  /** The error vector magnitude; see {@link Errors#evmDb}. */
  public double evmDb() {
    return errors.evmDb();
  }

  /** The adjacent-channel power ratio, if the bandwidth is known. */
  public OptionalDouble acprDb() {
    return leakage.stream().mapToDouble(Leakage::acprDb).findFirst();
  }

  /** The mean power, in dB over an amplitude of 1. */
  public double powerDb() {
    return 10 * Math.log10(energy / entries);
  }

  /** The largest amplitude. */
  public double peak() {
    return Math.sqrt(peakSquare);
  }
}
