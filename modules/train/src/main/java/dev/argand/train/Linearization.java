package dev.argand.train;

import dev.argand.nn.Predictor;
import dev.argand.signal.Spectrum.Leakage;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.internal.Corpus;
import dev.argand.train.graph.Problem;
import dev.argand.train.loader.ExampleReader;
import dev.argand.train.loader.Levels;
import dev.argand.train.loader.Playback;
import dev.argand.train.loop.Scores;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.Function;

/**
 * What a predistorter does to a modelled amplifier.
 *
 * @param description how the data were read, in one line
 * @param plain the amplifier's output when the signal itself drives it
 * @param predistorted its output when the predistorter drives it
 * @param drivePeak the largest amplitude of the predistorter's output
 */
public record Linearization(
    String description, Quality plain, Quality predistorted, double drivePeak) {
  /**
   * How cleanly an amplifier's output carries the wanted signal.
   *
   * @param evmDb the NMSE in dB after the best complex gain
   * @param acprDb the adjacent-channel power ratio, if the bandwidth is known
   * @param powerDb the mean power, in dB over an amplitude of 1
   * @param peak the largest amplitude
   */
  public record Quality(double evmDb, OptionalDouble acprDb, double powerDb, double peak) {}

  /**
   * Measures on a data set whose targets are the wanted signals, usually the inputs again. The
   * bandwidth is a fraction of the sample rate.
   */
  public static Linearization of(
      Predictor predistorter, Predistortion chain, Dataset signals, OptionalDouble bandwidth) {
    return of(predistorter, chain, signals, bandwidth, OptionalInt.empty());
  }

  /** As the other, running each so many instants of a recording alone. */
  public static Linearization of(
      Predictor predistorter,
      Predistortion chain,
      Dataset signals,
      OptionalDouble bandwidth,
      OptionalInt segment) {
    chain.checkFits(predistorter.network());
    Problem problem = Problem.ofScoring(predistorter);
    Corpus data = new ExampleReader(problem, signals).read(signals, Corpus.Use.SCORING);
    Predictor amplifier = chain.amplifier().predictor(predistorter.settings());
    Function<List<Predictor>, Quality> quality =
        stages -> {
          Scores scores = new Scores(problem, List.of("evm-db"), segment);
          Optional<Leakage> leakage = bandwidth.stream().mapToObj(Leakage::new).findFirst();
          Levels levels = new Levels();
          new Playback(
                  stages,
                  predistorter.network().inputBundle(),
                  segment,
                  played -> {
                    scores.add(played);
                    levels.add(played.prediction());
                    leakage.ifPresent(
                        each -> each.add(played.prediction(), played.joinsSpectrum()));
                  })
              .play(data);
          return new Quality(
              scores.figures().getOrDefault("evm_db", Double.NaN),
              leakage.stream().mapToDouble(Leakage::acprDb).findFirst(),
              20 * Math.log10(levels.largestRms()),
              levels.peak());
        };
    Levels drive = new Levels();
    String description =
        new Playback(List.of(predistorter), segment, played -> drive.add(played.prediction()))
            .play(data);
    return new Linearization(
        description,
        quality.apply(List.of(amplifier)),
        quality.apply(List.of(predistorter, amplifier)),
        drive.peak());
  }

  /** Every figure by name. */
  public Map<String, Object> figures() {
    Map<String, Object> figures = new LinkedHashMap<>();
    add(figures, "", predistorted);
    add(figures, "plain_", plain);
    figures.put("drive_peak", drivePeak);
    return figures;
  }

  private static void add(Map<String, Object> figures, String prefix, Quality quality) {
    quality.acprDb.ifPresent(value -> figures.put(prefix + "acpr_db", value));
    figures.put(prefix + "evm_db", quality.evmDb);
    figures.put(prefix + "power_db", quality.powerDb);
    figures.put(prefix + "peak", quality.peak);
  }
}
