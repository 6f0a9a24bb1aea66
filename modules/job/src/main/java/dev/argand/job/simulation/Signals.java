package dev.argand.job.simulation;

import dev.argand.core.Complex;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.train.data.Data;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The arithmetic on signals that the simulations share. */
final class Signals {
  private Signals() {}

  /** White, circular Gaussian noise. */
  static Tensor noise(int length, double rms, Random random) {
    return Tensor.generateComplex(
        Shape.of(length),
        _ -> new Complex(random.nextGaussian(), random.nextGaussian()).times(rms / Math.sqrt(2)));
  }

  /** A sinc under a Hann window, which passes this fraction of the sample rate around zero. */
  static List<Complex> lowPass(double bandwidth, int taps) {
    return IntStream.rangeClosed(-taps / 2, taps / 2)
        .mapToDouble(tap ->
            tap == 0
                ? bandwidth
                : Math.sin(Math.PI * bandwidth * tap)
                    / (Math.PI * tap)
                    * Math.pow(Math.cos(Math.PI * tap / taps), 2))
        .mapToObj(weight -> new Complex(weight, 0))
        .toList();
  }

  /** A causal filter that starts at rest. */
  static Tensor filter(Tensor signal, List<Complex> taps) {
    return Tensor.generateComplex(
        signal.shape(),
        at -> {
          Complex sum = new Complex(0, 0);
          for (int tap = 0; tap < Math.min(taps.size(), at + 1); tap++) {
            sum = sum.plus(taps.get(tap).times(signal.get(at - tap)));
          }
          return sum;
        });
  }

  static Tensor sum(Tensor first, Tensor second) {
    return Tensor.generateComplex(first.shape(), at -> first.get(at).plus(second.get(at)));
  }

  /** The signal, scaled to this root mean square. */
  static Tensor withRms(Tensor signal, double rms) {
    double energy =
        IntStream.range(0, signal.size())
            .mapToDouble(at -> Math.pow(signal.get(at).abs(), 2))
            .sum();
    double gain = rms * Math.sqrt(signal.size() / energy);
    return Tensor.generateComplex(signal.shape(), at -> signal.get(at).times(gain));
  }

  /** The ratio of amplitudes that so many dB stand for. */
  static double amplitude(double decibels) {
    return Math.pow(10, decibels / 20);
  }

  /** Vectors of one length as the samples [count, 1, length]. */
  static Data stack(List<Tensor> signals) {
    return single(
        Tensor.concat(0, signals).reshape(Shape.of(signals.size(), 1, signals.getFirst().size())));
  }

  static Data single(Tensor values) {
    return Data.array(values.to(Precision.SINGLE));
  }
}
