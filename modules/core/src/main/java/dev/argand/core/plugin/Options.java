package dev.argand.core.plugin;

import static com.google.common.base.Preconditions.checkArgument;

import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.formula.Formula;
import dev.argand.core.internal.Suggestions;
import dev.argand.core.plugin.Option.PerAxis;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Spliterator;
import java.util.TreeMap;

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

  /** The values that a model file can hold: String, Long, Double, Boolean, and lists and maps. */
  public static final class PlainData {
    private PlainData() {}

    /**
     * An immutable copy. Specs, enums, formulas and other numbers become what a file would have.
     */
    public static Object of(Object value) {
      return switch (value) {
        case String _, Boolean _, Long _, Double _ -> value;
        case Integer _, Short _, Byte _ -> ((Number) value).longValue();
        case Number number -> Double.valueOf(number.toString());
        case Enum<?> constant -> canonical(constant.name());
        case Formula formula -> formula.toString();
        case Complex number -> number.toString();
        case LayerSpec spec -> spec.toData();
        case PerAxis<?> each ->
            of(each.values().size() == 1 ? each.values().get(0) : each.values());
        case int[] numbers -> of(Arrays.stream(numbers).boxed().toList());
        case List<?> list -> list.stream().map(PlainData::of).toList();
        case Map<?, ?> map -> ofMap(map);
        default -> throw new ArgandException("a model cannot hold a " + value.getClass().getName());
      };
    }

    /**
     * An immutable copy of a map, in its order. A map that has none is sorted by key, since {@link
     * Map#of} shuffles its entries anew in each JVM and a saved model would follow.
     */
    public static Map<String, Object> ofMap(Map<?, ?> map) {
      boolean isOrdered = map.keySet().spliterator().hasCharacteristics(Spliterator.ORDERED);
      Map<String, Object> copy = isOrdered ? new LinkedHashMap<>() : new TreeMap<>();
      map.forEach((key, value) -> copy.put(key.toString(), of(value)));
      return Collections.unmodifiableMap(copy);
    }

    /** A name as it is looked up: in lower case, with {@code -} for {@code _}. */
    public static String canonical(String name) {
      return name.strip().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The fault of finding {@code value} where {@code what} should be. */
    public static ArgandException expected(String what, Object value) {
      String text = value.toString();
      String found =
          switch (value) {
            case List<?> _ -> "a list";
            case Map<?, ?> map -> map.isEmpty() ? "nothing" : "a map with the keys " + map.keySet();
            default -> "'" + (text.length() > 60 ? text.substring(0, 57) + "..." : text) + "'";
          };
      return new ArgandException("expected " + what + " but found " + found);
    }
  }
}
