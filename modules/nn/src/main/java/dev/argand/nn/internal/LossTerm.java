package dev.argand.nn.internal;

import com.google.common.collect.Sets;
import com.google.common.primitives.Doubles;
import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import dev.argand.core.internal.Suggestions;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options.PlainData;
import dev.argand.core.plugin.Origin;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * One term of the weighted sum that {@code loss} under {@code train} states.
 *
 * @param value the name of an output, or of any named value if there is no loss
 * @param loss what compares the output with its target; empty if the value's mean is the term
 * @param weight its factor in the sum
 * @param mask the named value that is positive at the positions that count
 * @param options keys under {@code train} that hold for this term alone
 */
public record LossTerm(
    String value,
    Optional<String> loss,
    double weight,
    Optional<String> mask,
    Map<String, Object> options) {
  private static final Option<Double> WEIGHT =
      Option.number("weight").where(weight -> weight >= 0, "a weight, 0 or more");
  private static final Option<String> MASK = Option.text("mask");
  private static final Option<String> LOSS = Option.text("loss");

  /**
   * Reads the setting: one loss for every output, a named value, or terms by name.
   *
   * @param values all values that have a name
   */
  public static List<LossTerm> of(
      Object setting, Origin origin, Map<String, Node> outputs, Map<String, Node> values) {
    if (!(setting instanceof Map<?, ?> byName)) {
      String text = LOSS.read(setting, origin);
      return values.containsKey(text)
          ? List.of(ofValue(text, 1))
          : outputs.keySet().stream().map(output -> ofLoss(output, text)).toList();
    }
    if (byName.isEmpty()) {
      throw origin.locate(PlainData.expected("a loss, or {output: loss, ...}", setting));
    }
    List<LossTerm> terms = new ArrayList<>();
    byName.forEach((name, item) -> {
      try {
        terms.add(read(name.toString(), item, origin.part(name)).resolved(outputs, values));
      } catch (ArgandException fault) {
        throw origin.part(name).locate("loss", fault);
      }
    });
    if (terms.stream().map(LossTerm::value).distinct().count() < terms.size()) {
      throw origin.locate("loss", new ArgandException("an output has two terms, under two names"));
    }
    return List.copyOf(terms);
  }

  private static LossTerm ofValue(String value, double weight) {
    return new LossTerm(value, Optional.empty(), weight, Optional.empty(), Map.of());
  }

  private static LossTerm ofLoss(String output, String loss) {
    return new LossTerm(output, Optional.of(loss), 1, Optional.empty(), Map.of());
  }

  private static LossTerm read(String name, Object item, Origin origin) {
    if (!(item instanceof Map<?, ?> map)) {
      String text = LOSS.read(item, origin);
      return Doubles.tryParse(text) == null
          ? ofLoss(name, text)
          : ofValue(name, WEIGHT.read(item, origin));
    }
    if (map.size() != 1) {
      throw PlainData.expected("LOSS, {LOSS: weight}, {LOSS: {options}} or a weight", item);
    }
    Map.Entry<?, ?> only = map.entrySet().iterator().next();
    Map<String, Object> options = new LinkedHashMap<>();
    Map<?, ?> given =
        only.getValue() instanceof Map<?, ?> own ? own : Map.of(WEIGHT.name(), only.getValue());
    given.forEach((key, value) -> options.put(PlainData.canonical(key.toString()), value));
    double weight =
        WEIGHT.read(Objects.requireNonNullElse(options.remove(WEIGHT.name()), 1L), origin);
    Optional<String> mask =
        Optional.ofNullable(options.remove(MASK.name())).map(value -> MASK.read(value, origin));
    return new LossTerm(name, Optional.of(only.getKey().toString()), weight, mask, options);
  }

  /** This term with its names checked. The last value is an output under its own name too. */
  private LossTerm resolved(Map<String, Node> outputs, Map<String, Node> values) {
    Set<String> known = Sets.union(outputs.keySet(), values.keySet());
    for (String name : List.of(value, mask.orElse(value))) {
      if (!known.contains(name)) {
        throw Suggestions.unknown("output or named value", name, known);
      }
    }
    if (loss.isEmpty() || outputs.containsKey(value)) {
      return this;
    }
    return outputs.entrySet().stream()
        .filter(output -> output.getValue().equals(values.get(value)))
        .map(output -> new LossTerm(output.getKey(), loss, weight, mask, options))
        .findFirst()
        .orElseThrow(() ->
            new ArgandException(
                "'" + value + "' has a loss, so it must be listed under 'outputs'"));
  }

  /** The keys under {@code train} as this term sees them. */
  public Map<String, Object> settings(Map<String, Object> train) {
    Map<String, Object> merged = new LinkedHashMap<>(train);
    merged.putAll(options);
    merged.put(LOSS.name(), loss.orElse("mse"));
    return merged;
  }

  /** What stands after the term's name in a model file. */
  public Object toData() {
    Map<String, Object> all = new LinkedHashMap<>(Map.of(WEIGHT.name(), weight));
    mask.ifPresent(name -> all.put(MASK.name(), name));
    all.putAll(options);
    return loss.<Object>map(name -> Map.of(name, all)).orElse(weight);
  }
}
