package dev.argand.store;

import com.google.common.primitives.Doubles;
import dev.argand.core.ArgandException;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Origin;
import dev.argand.nn.Network;
import dev.argand.nn.Scales;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;

/** What a network remembers of its data, to and from a saved model's metadata. */
final class Properties {
  static final String INPUT_SCALES = "argand.input-scales";
  static final String OUTPUT_SCALES = "argand.output-scales";
  static final String OUTPUT_LIMIT = "argand.output-limit";
  static final String GAIN = "argand.predistortion-gain";
  static final String INPUT_PEAK = "argand.input-peak";
  static final String TARGET_PEAK = "argand.target-peak";
  static final String ALIGNED = "argand.aligned";
  static final String CLASSES = "argand.classes";
  static final String NOTE = "argand.note.";

  private Properties() {}

  static Map<String, String> of(Network network) {
    Map<String, String> metadata = new HashMap<>();
    metadata.put(INPUT_SCALES, Json.print(network.inputScales().byChannel()));
    metadata.put(OUTPUT_SCALES, Json.print(network.outputScales().byChannel()));
    metadata.put(CLASSES, Json.print(network.classes()));
    put(metadata, OUTPUT_LIMIT, network.outputLimit());
    put(metadata, GAIN, network.predistortionGain());
    put(metadata, INPUT_PEAK, network.inputPeak());
    put(metadata, TARGET_PEAK, network.targetPeak());
    if (network.isAligned()) {
      metadata.put(ALIGNED, "true");
    }
    network.notes().forEach((key, text) -> metadata.put(NOTE + key, text));
    return metadata;
  }

  private static void put(Map<String, String> metadata, String key, OptionalDouble value) {
    value.ifPresent(number -> metadata.put(key, Double.toString(number)));
  }

  /** The network with the properties that the metadata state. */
  static Network restore(Network bare, Map<String, String> metadata) {
    Network network =
        bare.withScales(scales(metadata, INPUT_SCALES), scales(metadata, OUTPUT_SCALES))
            .withClasses(list(metadata, Option.text(CLASSES)))
            .withAligned(Boolean.parseBoolean(metadata.get(ALIGNED)))
            .withNotes(notes(metadata));
    network = number(metadata, OUTPUT_LIMIT).map(network::withOutputLimit).orElse(network);
    network = number(metadata, GAIN).map(network::withPredistortionGain).orElse(network);
    Optional<Double> inputPeak = number(metadata, INPUT_PEAK);
    Optional<Double> targetPeak = number(metadata, TARGET_PEAK);
    return inputPeak.isPresent() && targetPeak.isPresent()
        ? network.withPeaks(inputPeak.get(), targetPeak.get())
        : network;
  }

  static Scales scales(Map<String, String> metadata, String key) {
    return new Scales(list(metadata, Option.number(key)));
  }

  private static Map<String, String> notes(Map<String, String> metadata) {
    Map<String, String> notes = new TreeMap<>();
    metadata.forEach((key, text) -> {
      if (key.startsWith(NOTE)) {
        notes.put(key.substring(NOTE.length()), text);
      }
    });
    return notes;
  }

  private static Optional<Double> number(Map<String, String> metadata, String key) {
    return Optional.ofNullable(metadata.get(key))
        .map(text -> {
          Double number = Doubles.tryParse(text);
          if (number == null) {
            throw new ArgandException(key + " is not a number: " + text);
          }
          return number;
        });
  }

  private static <T> List<T> list(Map<String, String> metadata, Option<T> item) {
    return item.list().read(Json.parse(metadata.getOrDefault(item.name(), "[]")), Origin.NONE);
  }
}
