package dev.argand.job.simulation;

import com.google.common.collect.ImmutableMap;
import dev.argand.core.Complex;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.train.data.Data;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Bursts of digital modulations, each with an unknown phase and timing and a small offset in
 * frequency, in white noise. As behind an automatic gain control, all have the same power.
 */
public final class Modulation {
  private static final int LENGTH = 128;
  private static final int SAMPLES_PER_SYMBOL = 4;
  private static final List<Complex> PULSE = Signals.lowPass(1.0 / SAMPLES_PER_SYMBOL, 25);
  private static final List<Integer> SNRS_DB = List.of(-10, -5, 0, 5, 10, 15, 20);
  private static final double MOST_CYCLES_OFFSET = 0.05;

  private enum Scheme {
    OOK("OOK"),
    BPSK("BPSK"),
    QPSK("QPSK"),
    PSK8("8PSK"),
    QAM16("16QAM"),
    MSK("MSK");

    private final String label;

    Scheme(String label) {
      this.label = label;
    }

    Complex symbol(Random random) {
      return switch (this) {
        case OOK -> new Complex(random.nextInt(2), 0);
        case BPSK, MSK -> onCircle(2, random);
        case QPSK -> onCircle(4, random);
        case PSK8 -> onCircle(8, random);
        case QAM16 -> new Complex(2 * random.nextInt(4) - 3, 2 * random.nextInt(4) - 3);
      };
    }

    private static Complex onCircle(int points, Random random) {
      return Complex.polar(1, 2 * Math.PI * random.nextInt(points) / points);
    }
  }

  private Modulation() {}

  /** The bursts {@code x}, their names {@code y} and their {@code snr}, all pairs equally often. */
  public static Map<String, Data> simulate(int count, Random random) {
    List<Tensor> bursts = new ArrayList<>();
    List<String> labels = new ArrayList<>();
    int[] snrs = new int[count];
    for (int sample = 0; sample < count; sample++) {
      // The numbers of schemes and of ratios have no common factor, so every pair comes up.
      Scheme scheme = Scheme.values()[sample % Scheme.values().length];
      snrs[sample] = SNRS_DB.get(sample % SNRS_DB.size());
      bursts.add(received(sent(scheme, random), snrs[sample], random));
      labels.add(scheme.label);
    }
    return ImmutableMap.of(
        "x", Signals.stack(bursts),
        "y", Data.names(labels),
        "snr", Data.array(Tensor.integers(Shape.of(count), snrs)));
  }

  private static Tensor sent(Scheme scheme, Random random) {
    int start = PULSE.size() + random.nextInt(SAMPLES_PER_SYMBOL);
    Tensor impulses =
        Tensor.generateComplex(
            Shape.of(start + LENGTH),
            at -> at % SAMPLES_PER_SYMBOL == 0 ? scheme.symbol(random) : new Complex(0, 0));
    Tensor signal = scheme == Scheme.MSK ? keyFrequency(impulses) : Signals.filter(impulses, PULSE);
    return Signals.withRms(signal.slice(0, start, start + LENGTH), 1);
  }

  /** Each symbol turns the phase steadily by a quarter, forward or back. */
  private static Tensor keyFrequency(Tensor impulses) {
    double[] phases = new double[impulses.size()];
    for (int at = 1; at < phases.length; at++) {
      double symbol = impulses.re(at - at % SAMPLES_PER_SYMBOL);
      phases[at] = phases[at - 1] + symbol * Math.PI / 2 / SAMPLES_PER_SYMBOL;
    }
    return Tensor.generateComplex(impulses.shape(), at -> Complex.polar(1, phases[at]));
  }

  private static Tensor received(Tensor sent, double snrDb, Random random) {
    double phase = random.nextDouble();
    double cycles = random.nextDouble(-MOST_CYCLES_OFFSET, MOST_CYCLES_OFFSET);
    Tensor turned =
        Tensor.generateComplex(
            sent.shape(),
            at ->
                sent.get(at).times(Complex.polar(1, 2 * Math.PI * (phase + cycles * at / LENGTH))));
    Tensor noise = Signals.noise(LENGTH, Signals.amplitude(-snrDb), random);
    return Signals.withRms(Signals.sum(turned, noise), 1);
  }
}
