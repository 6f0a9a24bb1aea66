package dev.argand.job.simulation;

import com.google.common.collect.ImmutableMap;
import dev.argand.core.Complex;
import dev.argand.core.Tensor;
import dev.argand.train.data.Data;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * A Wiener–Hammerstein amplifier: a filter, compression after Rapp with a phase shift that grows
 * with power, another filter, and a little noise. It is driven by noise in a quarter of the band.
 */
public final class Amplifier {
  private static final List<Complex> INPUT_FILTER =
      List.of(new Complex(1, 0), new Complex(0.12, -0.08), new Complex(-0.04, 0.02));
  private static final List<Complex> OUTPUT_FILTER =
      List.of(new Complex(2, 0), new Complex(-0.3, 0.2), new Complex(0.06, -0.08));
  private static final double BANDWIDTH = 0.25;
  private static final int SHAPING_TAPS = 129;
  private static final double DRIVE = 0.45;
  private static final double NOISE = 1.5e-3;

  private Amplifier() {}

  /** The recordings {@code x} and {@code y}, of what goes in and what comes out. */
  public static Map<String, Data> simulate(int length, Random random) {
    Tensor white = Signals.noise(SHAPING_TAPS + length, DRIVE / Math.sqrt(BANDWIDTH), random);
    Tensor input =
        Signals.filter(white, Signals.lowPass(BANDWIDTH, SHAPING_TAPS))
            .slice(0, SHAPING_TAPS, SHAPING_TAPS + length);
    Tensor driven = Signals.filter(input, INPUT_FILTER);
    Tensor compressed = Tensor.generateComplex(input.shape(), at -> compress(driven.get(at)));
    Tensor output =
        Signals.sum(
            Signals.filter(compressed, OUTPUT_FILTER), Signals.noise(length, NOISE, random));
    return ImmutableMap.of("x", Data.array(input), "y", Data.array(output));
  }

  private static Complex compress(Complex value) {
    double power = value.re() * value.re() + value.im() * value.im();
    double phase = 0.4 * power / (1 + power);
    return value
        .times(new Complex(Math.cos(phase), Math.sin(phase)))
        .times(Math.pow(1 + power * power, -0.25));
  }
}
