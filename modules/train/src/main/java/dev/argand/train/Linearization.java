package dev.argand.train;

import dev.argand.core.Tensor;
import dev.argand.nn.Predictor;
import dev.argand.signal.SignalQuality;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import dev.argand.train.data.Reading;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.UnaryOperator;

/**
 * What a predistorter does to a modelled amplifier.
 *
 * @param description how the data were read, in one line
 * @param plain the amplifier's output when the signal itself drives it
 * @param predistorted its output when the predistorter drives it
 * @param drive the predistorter's output
 */
public record Linearization(
    String description, SignalQuality plain, SignalQuality predistorted, SignalQuality drive) {
  /** Measures on the inputs of a data set; the bandwidth is a fraction of the sample rate. */
  public static Linearization of(
      Predictor predistorter, Predistortion chain, Dataset signals, OptionalDouble bandwidth) {
    chain.checkFits(predistorter.network());
    Predictor amplifier = chain.amplifier().predictor(predistorter.settings());
    SignalQuality plain = new SignalQuality(bandwidth);
    SignalQuality predistorted = new SignalQuality(bandwidth);
    SignalQuality drive = new SignalQuality(OptionalDouble.empty());
    String description = "nothing";
    long count = 0;
    for (int part = 0; part < signals.parts(); part++) {
      Examples piece = signals.load(part);
      Reading signal = Reading.of(predistorter.network(), piece.input());
      UnaryOperator<Tensor> scored =
          all -> all.slice(2, piece.before(), all.shape().get(2) - piece.after());
      Tensor reference = scored.apply(signal.values());
      Tensor driving = predistorter.predict(signal.values());
      plain.add(scored.apply(amplifier.predict(signal.values())), reference);
      predistorted.add(scored.apply(amplifier.predict(driving)), reference);
      drive.add(scored.apply(driving), reference);
      count += signal.count() - piece.before() - piece.after();
      description = signal.description(count);
    }
    return new Linearization(description, plain, predistorted, drive);
  }

  /** Every figure, under its name in the command line's JSON. */
  public Map<String, Object> figures() {
    Map<String, Object> figures = new LinkedHashMap<>();
    add(figures, "", predistorted);
    add(figures, "plain_", plain);
    figures.put("drive_peak", drive.peak());
    return figures;
  }

  private static void add(Map<String, Object> figures, String prefix, SignalQuality quality) {
    quality.acprDb().ifPresent(value -> figures.put(prefix + "acpr_db", value));
    figures.put(prefix + "evm_db", quality.evmDb());
    figures.put(prefix + "power_db", quality.powerDb());
    figures.put(prefix + "peak", quality.peak());
  }
}
