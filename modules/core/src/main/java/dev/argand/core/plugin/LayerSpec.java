package dev.argand.core.plugin;

import dev.argand.core.plugin.Options.PlainData;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * One item of a model file's {@code layers}, or a pooling operator: a name and its options, as
 * {@linkplain PlainData plain data}. A {@link Registry} gives it a meaning.
 *
 * @param name the plugin's name
 * @param options the options as written; {@code name: value} is held under {@link #SHORTHAND}
 * @param origin where the options stand in a file
 */
public record LayerSpec(String name, Map<String, Object> options, Origin origin) {
  /** The key that stands for a plugin's first option. */
  public static final String SHORTHAND = "";

  private static final Pattern ANY_NAME = Pattern.compile("[^:=()*/+^{}]{1,100}");
  private static final Pattern NAME = Pattern.compile("(?!z$|z-\\d|z-z)[A-Za-z][\\w-]*");

  /** Makes the name canonical and copies the options. */
  public LayerSpec {
    name = PlainData.canonical(name);
    options = PlainData.ofMap(options);
  }

  /** A layer with no options. */
  public static LayerSpec of(String name) {
    return new LayerSpec(name, Map.of(), Origin.NONE);
  }

  /** A layer as {@code name: value}: a map of options, or the value of its first option. */
  public static LayerSpec of(String name, Object value) {
    Map<String, Object> item = Map.of(name, value);
    return from(item, Origin.within(item));
  }

  /** An activation by its name or by its formula. */
  public static LayerSpec activation(String nameOrFormula) {
    return activation(nameOrFormula, Origin.NONE);
  }

  static LayerSpec activation(String text, Origin origin) {
    return from(NAME.matcher(text.strip()).matches() ? text : Map.of("activation", text), origin);
  }

  /** Reads a name, or a map from one name to its options. */
  public static LayerSpec from(Object data, Origin origin) {
    if (data instanceof String name) {
      if (!ANY_NAME.matcher(name.strip()).matches()) {
        throw origin.locate(
            PlainData.expected(
                "a name, 'name: value' with a space after the ':', or 'activation: FORMULA',",
                name));
      }
      return new LayerSpec(name, Map.of(), origin);
    }
    if (data instanceof Map<?, ?> map && map.size() == 1) {
      Map.Entry<?, ?> entry = map.entrySet().iterator().next();
      Origin inner = origin.part(entry.getKey());
      return entry.getValue() instanceof Map<?, ?> options
          ? new LayerSpec(entry.getKey().toString(), PlainData.ofMap(options), inner)
          : new LayerSpec(
              entry.getKey().toString(),
              Map.of(SHORTHAND, entry.getValue()),
              new Origin(inner.place(), Map.of(SHORTHAND, inner)));
    }
    String hint = data instanceof Map<?, ?> ? " (options are indented further than the name)" : "";
    throw origin.locate(PlainData.expected("a name, or 'name: {options}'" + hint + ",", data));
  }

  /** This layer with one more option, or with one changed. */
  public LayerSpec with(String option, Object value) {
    Map<String, Object> changed = new LinkedHashMap<>(options);
    changed.put(option, value);
    return new LayerSpec(name, changed, origin.with(option, Origin.within(value)));
  }

  /** This layer with the inner {@code layers} of a container. */
  public LayerSpec withLayers(LayerSpec... layers) {
    return with("layers", List.of(layers));
  }

  /** The item as a model file has it; the reverse of {@link #from}. */
  public Object toData() {
    if (options.isEmpty()) {
      return name;
    }
    Object only = options.size() == 1 ? options.get(SHORTHAND) : null;
    return Map.of(name, only == null ? options : only);
  }

  @Override
  public String toString() {
    return options.isEmpty() ? name : name + ": " + options.getOrDefault(SHORTHAND, options);
  }
}
