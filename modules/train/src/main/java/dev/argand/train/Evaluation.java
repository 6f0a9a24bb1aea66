package dev.argand.train;

import dev.argand.core.ArgandException;
import dev.argand.train.metric.Confusion;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * A network's score on a data set, in the user's units.
 *
 * @param description how the data were read, in one line
 * @param loss the model's loss, with no weight decay
 * @param parameters the learned real numbers
 * @param regression the errors, unless the targets are classes
 * @param confusion the confusion matrix and accuracy, if they are
 */
public record Evaluation(
    String description,
    double loss,
    long parameters,
    Optional<Regression> regression,
    Optional<Confusion> confusion) {
  /**
   * The errors of a regression.
   *
   * @param nmseDb the NMSE in dB; with segments, the mean of theirs
   * @param relativeL2 the mean relative L2 error of a sample, segment or recording
   * @param evmDb the NMSE in dB after the best complex gain
   * @param acprDb the prediction's adjacent-channel power ratio, if a bandwidth was given
   * @param targetAcprDb the target's
   */
  public record Regression(
      double nmseDb,
      double relativeL2,
      double evmDb,
      OptionalDouble acprDb,
      OptionalDouble targetAcprDb) {}

  /** The share of right classes; refused for a regression. */
  public double accuracy() {
    return confusion
        .orElseThrow(() -> new ArgandException("a regression has no accuracy; see nmseDb"))
        .accuracy();
  }

  /** The NMSE in dB; refused for a classifier. */
  public double nmseDb() {
    return regression
        .orElseThrow(() -> new ArgandException("a classifier has no NMSE; see accuracy"))
        .nmseDb();
  }

  /** Every figure, under its name in the command line's JSON. */
  public Map<String, Object> figures() {
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put("loss", loss);
    figures.put("parameters", parameters);
    regression.ifPresent(errors -> {
      figures.put("nmse_db", errors.nmseDb);
      figures.put("relative_l2", errors.relativeL2);
      figures.put("evm_db", errors.evmDb);
      errors.acprDb.ifPresent(value -> figures.put("acpr_db", value));
      errors.targetAcprDb.ifPresent(value -> figures.put("target_acpr_db", value));
    });
    confusion.ifPresent(matrix -> {
      figures.put("accuracy", matrix.accuracy());
      figures.put("classes", matrix.classes());
      figures.put("confusion", matrix.counts());
    });
    return figures;
  }
}
