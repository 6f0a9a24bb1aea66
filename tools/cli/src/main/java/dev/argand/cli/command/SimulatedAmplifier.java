package dev.argand.cli.command;

import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.train.data.Examples;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A Wiener–Hammerstein amplifier: a filter, compression after Rapp with a phase shift that grows
 * with power, another filter, and a little noise. It is driven by noise in a quarter of the band.
 */
final class SimulatedAmplifier {
  private static final List<Complex> INPUT_FILTER =
      List.of(new Complex(1, 0), new Complex(0.12, -0.08), new Complex(-0.04, 0.02));
  private static final List<Complex> OUTPUT_FILTER =
      List.of(new Complex(2, 0), new Complex(-0.3, 0.2), new Complex(0.06, -0.08));
  private static final double BANDWIDTH = 0.25;
  private static final int SHAPING_TAPS = 129;
  private static final double DRIVE = 0.45;
  private static final double NOISE = 1.5e-3;

  private SimulatedAmplifier() {}

  static Examples record(int instants, long seed) {
    Random random = new Random(seed);
    Tensor input =
        filter(noise(SHAPING_TAPS + instants, DRIVE / Math.sqrt(BANDWIDTH), random), lowPass())
            .slice(0, SHAPING_TAPS, SHAPING_TAPS + instants);
    Tensor driven = filter(input, INPUT_FILTER);
    Tensor output =
        filter(
            Tensor.generateComplex(input.shape(), at -> compress(driven.get(at))), OUTPUT_FILTER);
    Tensor noise = noise(instants, NOISE, random);
    return Examples.of(
        input, Tensor.generateComplex(input.shape(), at -> output.get(at).plus(noise.get(at))));
  }

  private static Complex compress(Complex value) {
    double power = value.re() * value.re() + value.im() * value.im();
    double phase = 0.4 * power / (1 + power);
    return value
        .times(new Complex(Math.cos(phase), Math.sin(phase)))
        .times(Math.pow(1 + power * power, -0.25));
  }

  private static Tensor noise(int instants, double rms, Random random) {
    return Tensor.generateComplex(
        Shape.of(instants),
        _ -> new Complex(random.nextGaussian(), random.nextGaussian()).times(rms / Math.sqrt(2)));
  }

  /** A sinc under a Hann window. */
  private static List<Complex> lowPass() {
    return IntStream.rangeClosed(-SHAPING_TAPS / 2, SHAPING_TAPS / 2)
        .mapToDouble(tap ->
            tap == 0
                ? BANDWIDTH
                : Math.sin(Math.PI * BANDWIDTH * tap)
                    / (Math.PI * tap)
                    * Math.pow(Math.cos(Math.PI * tap / SHAPING_TAPS), 2))
        .mapToObj(weight -> new Complex(weight, 0))
        .toList();
  }

  private static Tensor filter(Tensor signal, List<Complex> taps) {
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
}
