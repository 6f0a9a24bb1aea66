package dev.argand.report;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.argand.core.Tensor;
import dev.argand.report.draw.HeatMap;
import dev.argand.report.draw.HeatMap.Span;
import dev.argand.report.draw.Page;
import dev.argand.signal.Spectrum;
import java.util.Arrays;
import java.util.Map;
import java.util.OptionalDouble;

/** The short-time spectra of real signals, such as speech, on one scale of dB. */
final class Spectrograms {
  private static final int WINDOW = 256;
  private static final int SHORTEST = 4 * WINDOW;
  private static final int MOST_FRAMES = 96;
  private static final int RANGE_DB = 60;

  private Spectrograms() {}

  /** Whether signals [samples, 1, time] are long enough. */
  static boolean suit(Tensor signals) {
    return signals.shape().get(2) >= SHORTEST;
  }

  /** Adds the first sample of each of these signals, which have one shape. */
  static void addTo(Page page, Map<String, Tensor> signals, OptionalDouble rate) {
    Map<String, double[][]> levels =
        ImmutableMap.copyOf(Maps.transformValues(signals, Spectrograms::levels));
    double peak =
        levels.values().stream()
            .flatMap(Arrays::stream)
            .flatMapToDouble(Arrays::stream)
            .max()
            .orElseThrow();
    int length = signals.values().iterator().next().shape().get(2);
    Units time = Units.ofTime(rate, length);
    Units frequency = Units.ofFrequency(rate);
    levels.forEach((name, own) ->
        page.picture(
            "Spectrogram of the " + name + ", over " + RANGE_DB + " dB",
            HeatMap.spectrogram(
                own,
                peak - RANGE_DB,
                peak,
                new Span(time.label(), length * time.size()),
                new Span(frequency.label(), frequency.size() / 2))));
  }

  /** By frequency, from the highest down to 0, and by frame. */
  private static double[][] levels(Tensor signals) {
    Tensor signal = signals.slice(0, 0, 1);
    int starts = signal.shape().get(2) - WINDOW;
    int frames = Math.min(MOST_FRAMES, starts / (WINDOW / 4));
    double[][] levels = new double[WINDOW / 2][frames];
    for (int frame = 0; frame < frames; frame++) {
      int start = (int) ((long) frame * starts / (frames - 1));
      double[] power = Spectrum.of(signal.slice(2, start, start + WINDOW)).power();
      for (int row = 0; row < levels.length; row++) {
        levels[row][frame] = 10 * Math.log10(power[WINDOW - 1 - row]);
      }
    }
    return levels;
  }
}
