package dev.argand.report;

import com.google.common.collect.ImmutableMap;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * How a figure is called and written.
 *
 * @param name as in an evaluation, such as {@code nmse_db} or {@code kind.accuracy}
 */
record Figure(String name) {
  static final String LOSS = "loss";
  static final String PARAMETERS = "parameters";

  /** What stands for a figure that has no value. */
  static final String NONE = "–";

  private static final Map<String, String> LABELS =
      ImmutableMap.<String, String>builder()
          .put(LOSS, "Loss")
          .put(PARAMETERS, "Real parameters")
          .put("accuracy", "Accuracy")
          .put("macro_f1", "Macro F1")
          .put("ber", "Bit error rate")
          .put("bler", "Block error rate")
          .put("nmse_db", "NMSE")
          .put("relative_l2", "Relative L2 error")
          .put("si_snr_db", "SI-SNR")
          .put("evm_db", "EVM")
          .put("acpr_db", "ACPR")
          .put("aclr_db", "ACLR")
          .put("aclr_lower_db", "Lower ACLR")
          .put("aclr_upper_db", "Upper ACLR")
          .put("target_acpr_db", "ACPR of the target")
          .put("target_aclr_db", "ACLR of the target")
          .put("opendpd_aclr_db", "OpenDPD's ACLR")
          .put("opendpd_aclr_lower_db", "OpenDPD's lower ACLR")
          .put("opendpd_aclr_upper_db", "OpenDPD's upper ACLR")
          .put("opendpd_evm_db", "OpenDPD's EVM")
          .put("power_db", "Mean power")
          .put("peak", "Peak")
          .put("gain", "Gain")
          .buildOrThrow();

  /** These describe the data or the model, or repeat a part of another figure. */
  private static final String MINOR = "loss|parameters|power_db|peak|target_.*|.*_(lower|upper)_db";

  /** Each value as text, under its label. */
  static Map<String, String> labelled(Map<String, Double> figures) {
    Map<String, String> texts = new LinkedHashMap<>();
    figures.forEach(
        (name, value) -> texts.put(new Figure(name).label(), new Figure(name).text(value)));
    return texts;
  }

  private String metric() {
    return name.substring(name.lastIndexOf('.') + 1);
  }

  String label() {
    String own = LABELS.getOrDefault(metric(), metric());
    return name.equals(metric()) ? own : own + " of " + name.substring(0, name.lastIndexOf('.'));
  }

  /** Whether models are judged by it. */
  boolean isHeadline() {
    return !metric().matches(MINOR);
  }

  private boolean isShare() {
    return List.of("accuracy", "macro_f1").contains(metric());
  }

  private boolean isErrorRate() {
    return List.of("ber", "bler").contains(metric());
  }

  String text(double value) {
    if (Double.isNaN(value)) {
      return NONE;
    }
    if (metric().endsWith("_db")) {
      return (Double.isFinite(value) ? String.format(Locale.ROOT, "%.2f", value) : digits(value, 1))
          + " dB";
    }
    return isShare() ? percent(value) : digits(value, metric().equals(PARAMETERS) ? 18 : 4);
  }

  /** The label of a chart's axis for {@link #plotted} values. */
  String axis() {
    String unit = metric().endsWith("_db") ? ", dB" : isShare() ? ", %" : "";
    return (isErrorRate() ? "log₁₀ " : "") + label() + unit;
  }

  double plotted(double value) {
    return isErrorRate() ? Math.log10(value) : isShare() ? 100 * value : value;
  }

  static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  /** A number with at most so many significant digits. */
  static String digits(double value, int count) {
    if (Double.isInfinite(value)) {
      return value < 0 ? "-∞" : "∞";
    }
    BigDecimal rounded = new BigDecimal(value, new MathContext(count)).stripTrailingZeros();
    boolean isPlain = value == 0 || (Math.abs(value) >= 1e-4 && Math.abs(value) < 1e12);
    return isPlain
        ? rounded.toPlainString()
        : String.format(Locale.ROOT, "%." + (rounded.precision() - 1) + "e", rounded);
  }
}
