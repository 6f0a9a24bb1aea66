package dev.argand.report;

import com.google.common.base.Joiner;
import com.google.common.collect.Maps;
import dev.argand.core.plugin.Option;
import dev.argand.nn.Network;
import dev.argand.train.settings.Keys;
import dev.argand.train.settings.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** Where a network and its figures came from: the data, their split, the settings and the seed. */
final class Provenance {
  private Provenance() {}

  /** One sentence for the top of a page. */
  static String summary(Network network) {
    Map<String, String> settings = settings(network);
    return trainingData(network).map(files -> "Trained on " + files + ". ").orElse("")
        + "Loss %s, optimiser %s, seed %s."
            .formatted(
                settings.get(Keys.LOSS.name()),
                settings.get(Keys.OPTIMIZER.name()),
                settings.get(Keys.SEED.name()));
  }

  /**
   * A row for each fact, with a column for each network. The data and the rate are those of all.
   */
  static List<List<String>> rows(
      List<Network> networks, Map<String, String> data, OptionalDouble rate) {
    List<Map<String, String>> columns = new ArrayList<>();
    for (Network network : networks) {
      Map<String, String> facts = new LinkedHashMap<>();
      trainingData(network).ifPresent(files -> facts.put("Training data", files));
      double held = Settings.forScoring(network).get(Keys.VALIDATION);
      if (held > 0) {
        facts.put(
            Report.VALIDATION_DATA,
            Figure.digits(100 * held, 6)
                + "% of the training data, held out: the end of a recording, or random samples");
      }
      facts.putAll(data);
      rate.ifPresent(hertz -> facts.put("Sample rate", Units.hertz(hertz)));
      facts.putAll(settings(network));
      columns.add(facts);
    }
    return columns.stream()
        .flatMap(facts -> facts.keySet().stream())
        .distinct()
        .map(name ->
            Scores.row(name, columns.stream().map(facts -> facts.getOrDefault(name, Figure.NONE))))
        .toList();
  }

  private static Optional<String> trainingData(Network network) {
    Optional<String> target = Optional.ofNullable(network.notes().get("target"));
    return Optional.ofNullable(network.notes().get("input"))
        .map(input ->
            input + target.filter(own -> !own.equals(input)).map(" → "::concat).orElse(""));
  }

  /** The main keys whether or not they are stated, and any other that is stated and acts. */
  private static Map<String, String> settings(Network network) {
    Settings settings = Settings.forScoring(network);
    List<Option<?>> main =
        new ArrayList<>(List.of(Keys.SEED, Keys.LOSS, Keys.OPTIMIZER, Keys.EPOCHS));
    if (!settings.isFullBatch()) {
      Collections.addAll(main, Keys.LEARNING_RATE, Keys.BATCH);
    }
    Map<String, String> values = new LinkedHashMap<>();
    main.forEach(key -> values.put(key.name(), text(key.defaultValue().orElseThrow())));
    network.model().train().forEach((key, value) -> values.put(key, text(value)));
    settings.idleKeys().forEach(values::remove);
    return values;
  }

  private static String text(Object value) {
    return switch (value) {
      case List<?> items -> Joiner.on(", ").join(items);
      case Map<?, ?> terms ->
          "{"
              + Joiner.on(", ")
                  .withKeyValueSeparator(": ")
                  .join(Maps.transformValues(terms, Provenance::text))
              + "}";
      case Double number -> Figure.digits(number, 12);
      default -> value.toString();
    };
  }
}
