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
 * Something like a voice in steady noise, at 8 kHz: the harmonics of a gliding pitch, shaped by
 * three formants, swell and fade in syllables.
 */
public final class Speech {
  private static final int LENGTH = 4096;
  private static final double RATE_HZ = 8000;
  private static final double FORMANT_WIDTH_HZ = 150;
  private static final double VOICE_RMS = 0.1;
  private static final List<Integer> SNRS_DB = List.of(-5, 0, 5, 10);

  private Speech() {}

  /** The noisy clips {@code x}, the clean ones {@code y}, and their {@code snr}. */
  public static Map<String, Data> simulate(int count, Random random) {
    List<Tensor> noisy = new ArrayList<>();
    List<Tensor> clean = new ArrayList<>();
    int[] snrs = new int[count];
    for (int clip = 0; clip < count; clip++) {
      snrs[clip] = SNRS_DB.get(clip % SNRS_DB.size());
      Tensor voice = Signals.withRms(voice(random), VOICE_RMS);
      Tensor noise = Signals.withRms(noise(random), VOICE_RMS * Signals.amplitude(-snrs[clip]));
      clean.add(voice.realPart());
      noisy.add(Signals.sum(voice, noise).realPart());
    }
    return ImmutableMap.of(
        "x", Signals.stack(noisy),
        "y", Signals.stack(clean),
        "snr", Data.array(Tensor.integers(Shape.of(count), snrs)));
  }

  private static Tensor voice(Random random) {
    double pitchHz = random.nextDouble(100, 250);
    double glidePerSecond = random.nextDouble(-0.3, 0.3);
    double syllablesPerSecond = random.nextDouble(3, 5);
    double onset = random.nextDouble();
    List<Complex> harmonics = harmonics(pitchHz, random);
    return Tensor.generateReal(
        Shape.of(LENGTH),
        at -> {
          double time = at / RATE_HZ;
          double cycles = pitchHz * time * (1 + glidePerSecond * time / 2);
          Complex fundamental = Complex.polar(1, 2 * Math.PI * cycles);
          Complex sum = new Complex(0, 0);
          for (Complex harmonic : harmonics.reversed()) {
            sum = sum.plus(harmonic).times(fundamental);
          }
          double swell = Math.sin(2 * Math.PI * (syllablesPerSecond * time + onset));
          return Math.max(0, 0.4 + swell) * sum.re();
        });
  }

  /** The amplitude and phase of each multiple of the pitch, up to where a glide would alias. */
  private static List<Complex> harmonics(double pitchHz, Random random) {
    double[] formantsHz = {
      random.nextDouble(300, 800), random.nextDouble(900, 2200), random.nextDouble(2300, 3000)
    };
    List<Complex> harmonics = new ArrayList<>();
    for (double hz = pitchHz; hz < 0.4 * RATE_HZ; hz += pitchHz) {
      double amplitude = 0;
      for (int formant = 0; formant < formantsHz.length; formant++) {
        double detuning = (hz - formantsHz[formant]) / FORMANT_WIDTH_HZ;
        amplitude += 1 / (1 + detuning * detuning) / (1 + formant);
      }
      harmonics.add(Complex.polar(amplitude, random.nextDouble(2 * Math.PI)));
    }
    return harmonics;
  }

  /** Noise whose spectrum is tilted by a random amount. */
  private static Tensor noise(Random random) {
    List<Complex> tilt = List.of(new Complex(1, 0), new Complex(random.nextDouble(-0.3, 0.9), 0));
    return Signals.filter(Signals.noise(LENGTH, 1, random), tilt).realPart();
  }
}
