package dev.argand.core.plugin;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.ArgandException;
import dev.argand.core.internal.Suggestions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checked values for a list of declared options. Immutable. */
public final class Options {
  private final Map<String, Option<?>> declared = new LinkedHashMap<>();
  private final Map<String, Object> values = new HashMap<>();

  private Options() {}

  /**
   * Checks what a user gave. Letter case and {@code _} for {@code -} do not matter in a key.
   *
   * @throws ArgandException for an unknown, repeated, missing or ill-typed option
   */
  public static Options of(List<Option<?>> declared, Map<String, ?> given, Origin origin) {
    Options options = new Options();
    declared.forEach(option -> options.declared.put(option.name(), option));
    given.forEach((key, value) -> options.read(key, value, origin.part(key)));
    for (Option<?> option : declared) {
      if (option.isRequired() && !options.values.containsKey(option.name())) {
        throw origin.locate(
            new ArgandException("the option '" + option + "' is missing: " + option.type()));
      }
    }
    return options;
  }

  private void read(String key, Object value, Origin origin) {
    Option<?> option =
        key.equals(LayerSpec.SHORTHAND)
            ? declared.values().stream().findFirst().orElse(null)
            : declared.get(PlainData.canonical(key));
    if (option == null) {
      throw origin.locate(
          declared.isEmpty()
              ? new ArgandException("it takes no options")
              : Suggestions.unknown("option", key, declared.keySet()));
    }
    try {
      if (values.put(option.name(), option.read(value, origin)) != null) {
        throw new ArgandException("is given twice");
      }
    } catch (ArgandException fault) {
      throw origin.locate(option.name(), fault);
    }
  }

  /** The value given, or the default. */
  public <T> T get(Option<T> option) {
    return find(option)
        .orElseThrow(
            () -> new ArgandException("the option '" + option + "' is missing: " + option.type()));
  }

  /** The value given, or the default, or nothing. */
  @SuppressWarnings("unchecked") // The option of this name read the value.
  public <T> Optional<T> find(Option<T> option) {
    checkArgument(declared.containsKey(option.name()), "option '%s' is not declared", option);
    T value = (T) values.get(option.name());
    return value == null ? option.defaultValue() : Optional.of(value);
  }

  /** The value or default of an option by its name, for code that does not know the plugin. */
  public Optional<Object> find(String name) {
    Option<?> option = declared.get(name);
    return option == null ? Optional.empty() : find(option).map(Object.class::cast);
  }

  /** Whether the user gave the option. */
  public boolean isGiven(Option<?> option) {
    return values.containsKey(option.name());
  }

  /** A per-axis option's value for each of {@code rank} axes. */
  public <T> List<T> perAxis(Option<PerAxis<T>> option, int rank) {
    PerAxis<T> value = get(option);
    try {
      return value.forRank(rank);
    } catch (ArgandException fault) {
      throw fault.at(option.name());
    }
  }
}
