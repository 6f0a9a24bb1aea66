package dev.argand.store;

import dev.argand.core.plugin.LayerSpec;
import dev.argand.nn.Model;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads format 1, which had the peaks, the gain and the alignment among its notes, and a
 * predistorter's limiter as the last of its layers.
 */
final class FormatOne {
  private static final Map<String, String> NOTES_THAT_ARE_PROPERTIES =
      Map.of(
          "input-peak", Properties.INPUT_PEAK,
          "target-peak", Properties.TARGET_PEAK,
          "predistortion-gain", Properties.GAIN,
          "aligned", Properties.ALIGNED);
  private static final Pattern LIMITER =
      Pattern.compile("where\\(abs\\(z\\) > (\\d+\\.\\d+(?:E-?\\d+)?), \\1 \\* phase\\(z\\), z\\)");

  private FormatOne() {}

  /** The metadata as format 2 has them. */
  static Map<String, String> upgrade(Map<String, String> saved) {
    Map<String, String> metadata = new HashMap<>(saved);
    NOTES_THAT_ARE_PROPERTIES.forEach((note, property) -> {
      String value = metadata.remove(Properties.NOTE + note);
      if (value != null) {
        metadata.put(property, value);
      }
    });
    if (metadata.containsKey(Properties.GAIN)) {
      moveLimiter(metadata);
    }
    return metadata;
  }

  private static void moveLimiter(Map<String, String> metadata) {
    Model model = SavedModels.model(metadata);
    List<LayerSpec> layers = model.layers();
    Object last = layers.isEmpty() ? "" : layers.getLast().options().get(LayerSpec.SHORTHAND);
    Matcher limiter = LIMITER.matcher(String.valueOf(last));
    if (limiter.matches()) {
      // As a layer it acted before the output scale, of which a predistorter has at most one.
      List<Double> scales = Properties.scales(metadata, Properties.OUTPUT_SCALES).byChannel();
      double scale = scales.isEmpty() ? 1 : scales.getFirst();
      metadata.put(
          Properties.OUTPUT_LIMIT, Double.toString(Double.parseDouble(limiter.group(1)) * scale));
      metadata.put(
          SavedModels.MODEL, model.withLayers(layers.subList(0, layers.size() - 1)).toString());
    }
  }
}
