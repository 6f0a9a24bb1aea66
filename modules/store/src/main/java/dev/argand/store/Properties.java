package dev.argand.store;

import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import dev.argand.core.ArgandException;
import dev.argand.core.internal.Json;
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
  static final String LACKS_SCALES = "argand.lacks-scales";
  static final String CLASSES = "argand.classes";
  static final String NOTE = "argand.note.";
  private static final String TARGET_NOTES = "target";

  private Properties() {}

  static Map<String, String> of(Network network) {
    Map<String, String> metadata = new HashMap<>();
    metadata.put(INPUT_SCALES, Json.print(network.inputScales().byChannel()));
    metadata.put(OUTPUT_SCALES, Json.print(network.outputScales().byChannel()));
    metadata.put(CLASSES, Json.print(network.classes()));
    for (String output : severalOutputs(network)) {
      metadata.put(CLASSES + "." + output, Json.print(network.classes(output)));
    }
    put(metadata, OUTPUT_LIMIT, network.outputLimit());
    put(metadata, GAIN, network.predistortionGain());
    put(metadata, INPUT_PEAK, network.inputPeak());
    put(metadata, TARGET_PEAK, network.targetPeak());
    if (network.isAligned()) {
      metadata.put(ALIGNED, "true");
    }
    if (network.lacksScales()) {
      metadata.put(LACKS_SCALES, "true");
    }
    network.notes().forEach((key, text) -> metadata.put(NOTE + key, text));
    return metadata;
  }

  private static List<String> severalOutputs(Network network) {
    return network.outputBundle().isSingle() ? List.of() : network.model().outputs();
  }

  private static void put(Map<String, String> metadata, String key, OptionalDouble value) {
    value.ifPresent(number -> metadata.put(key, Double.toString(number)));
  }

  /** The network with all the properties that the metadata state. */
  static Network restore(Network bare, Map<String, String> metadata) {
    Network network = withOutputSide(withInputSide(bare, metadata), metadata);
    // Stating the scales, even as none, vouches for them. Giving the weights again undoes that.
    return metadata.containsKey(LACKS_SCALES) ? network.withWeights(network.weights()) : network;
  }

  static Network withInputSide(Network network, Map<String, String> metadata) {
    return network
        .withScales(scales(metadata, INPUT_SCALES), network.outputScales())
        .withAligned(Boolean.parseBoolean(metadata.get(ALIGNED)))
        .withNotes(Maps.filterKeys(notes(metadata), note -> !note.startsWith(TARGET_NOTES)));
  }

  /** Whether the network has as many output channels as the saved one had scales. */
  static boolean fitOutput(Network network, Map<String, String> metadata) {
    int count = scales(metadata, OUTPUT_SCALES).byChannel().size();
    return count == 0 || count == network.outputBundle().channels();
  }

  /** Refuses a network that has one of the saved labels at another output. */
  static void checkClasses(Network network, Map<String, String> metadata) {
    for (String output : network.model().outputNames()) {
      String key = network.outputBundle().isSingle() ? CLASSES : CLASSES + "." + output;
      List<String> saved = list(metadata, Option.text(key));
      boolean isStated = !network.withClasses(Map.of()).classes(output).isEmpty();
      List<String> stated = isStated ? network.classes(output) : List.of();
      if (stated.stream()
          .anyMatch(
              label -> saved.contains(label) && saved.indexOf(label) != stated.indexOf(label))) {
        throw new ArgandException(
            "these weights were trained for the classes %s, but the model states %s; list them in the trained order, or leave 'classes' out"
                .formatted(saved, stated));
      }
    }
  }

  static Network withOutputSide(Network bare, Map<String, String> metadata) {
    Network network =
        bare.withScales(bare.inputScales(), scales(metadata, OUTPUT_SCALES))
            .withClasses(list(metadata, Option.text(CLASSES)))
            .withNotes(notes(metadata));
    if (!severalOutputs(network).isEmpty()) {
      network =
          network.withClasses(
              Maps.toMap(
                  severalOutputs(network),
                  output -> list(metadata, Option.text(CLASSES + "." + output))));
    }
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
