package dev.argand.train;

import dev.argand.nn.Predictor;
import dev.argand.train.Evaluation.Group;
import dev.argand.train.data.Dataset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/**
 * What a predistorter does to a modelled amplifier.
 *
 * @param description how the data were read, in one line
 * @param plain the amplifier's output when the signal itself drives it
 * @param predistorted its output when the predistorter drives it
 * @param drivePeak the largest amplitude of the predistorter's output
 * @param groups the same for each group, if the evaluator was {@linkplain Evaluator#by given any}
 */
public record Linearization(
    String description,
    Quality plain,
    Quality predistorted,
    double drivePeak,
    List<Group<Linearization>> groups) {
  /**
   * How cleanly an amplifier's output carries the wanted signal.
   *
   * @param evmDb the NMSE in dB after the best complex gain
   * @param channels the figures of its spectrum that were asked for, such as {@code aclr_db}
   * @param powerDb the mean power, in dB over an amplitude of 1
   * @param peak the largest amplitude
   */
  public record Quality(double evmDb, Map<String, Double> channels, double powerDb, double peak) {
    /** The adjacent-channel power ratio, if the bandwidth is known. */
    public OptionalDouble acprDb() {
      Double ratio = channels.get("acpr_db");
      return ratio == null ? OptionalDouble.empty() : OptionalDouble.of(ratio);
    }
  }

  /**
   * Measures on a data set whose targets are the wanted signals, usually the inputs again. The
   * bandwidth is a fraction of the sample rate. {@link Evaluator#linearize} has more choices.
   */
  public static Linearization of(
      Predictor predistorter, Predistortion chain, Dataset signals, OptionalDouble bandwidth) {
    Evaluator evaluator = Evaluator.of(predistorter);
    return (bandwidth.isPresent() ? evaluator.withBandwidth(bandwidth.getAsDouble()) : evaluator)
        .linearize(chain, signals);
  }

  /** Every figure by name. */
  public Map<String, Object> figures() {
    Map<String, Object> figures = new LinkedHashMap<>();
    add(figures, "", predistorted);
    add(figures, "plain_", plain);
    figures.put("drive_peak", drivePeak);
    Group.addTo(figures, groups, Linearization::figures);
    return figures;
  }

  private static void add(Map<String, Object> figures, String prefix, Quality quality) {
    quality.channels.forEach((name, value) -> figures.put(prefix + name, value));
    figures.put(prefix + "evm_db", quality.evmDb);
    figures.put(prefix + "power_db", quality.powerDb);
    figures.put(prefix + "peak", quality.peak);
  }
}
