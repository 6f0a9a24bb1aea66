package dev.argand.core.plugin;

import com.google.common.primitives.Longs;
import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.formula.Formula;
import dev.argand.core.internal.Suggestions;
import dev.argand.core.plugin.Options.PlainData;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A named, typed setting, required unless it has a default or is {@link #optional}. Immutable:
 * {@code Option.count("stride").orElse(1).perAxis()}. Numbers and flags may also be given as text.
 *
 * @param <T> the type of its value
 */
public final class Option<T> {
  private static final String DIGITS = "(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][-+]?\\d{1,3}+)?+";
  private static final Pattern NUMBER = Pattern.compile("[-+]?" + DIGITS);
  private static final Pattern COMPLEX =
      Pattern.compile("(?:([-+]?" + DIGITS + ")(?=[-+]))?([-+]?)(" + DIGITS + ")?[ij]");

  private final String name;
  private final String type;
  private final BiFunction<Object, Origin, T> reader;
  private final @Nullable T fallback;
  private final boolean required;

  private Option(
      String name,
      String type,
      BiFunction<Object, Origin, T> reader,
      @Nullable T fallback,
      boolean required) {
    this.name = name;
    this.type = type;
    this.reader = reader;
    this.fallback = fallback;
    this.required = required;
  }

  /** An option of any type: {@code reader} converts {@linkplain PlainData plain data}. */
  public static <T> Option<T> of(String name, String type, BiFunction<Object, Origin, T> reader) {
    return new Option<>(name, type, reader, null, true);
  }

  /** A whole number of 64 bits. */
  public static Option<Long> whole(String name) {
    return of(name, "a whole number", (value, _) -> whole(value, "a whole number"));
  }

  /** A whole number from {@code least} to {@code most}. */
  public static Option<Integer> integer(String name, int least, int most) {
    String type =
        "a whole number " + (most == Integer.MAX_VALUE ? "from " + least : least + " to " + most);
    return of(
        name,
        type,
        (value, _) -> {
          long whole = whole(value, type);
          if (whole < least || whole > most) {
            throw PlainData.expected("a whole number from " + least + " to " + most, value);
          }
          return (int) whole;
        });
  }

  /** A whole number, at least 1. */
  public static Option<Integer> count(String name) {
    return integer(name, 1, Integer.MAX_VALUE);
  }

  /** A finite real number. */
  public static Option<Double> number(String name) {
    return of(name, "a number", (value, _) -> number(value, "a number"));
  }

  /** A real or complex number, such as {@code 1-2i}. */
  public static Option<Complex> complex(String name) {
    return of(name, "a real or complex number", (value, _) -> complex(value));
  }

  /** True or false. */
  public static Option<Boolean> flag(String name) {
    return of(
        name,
        "true or false",
        (value, _) ->
            switch (PlainData.canonical(value.toString())) {
              case "true", "yes", "on" -> true;
              case "false", "no", "off" -> false;
              default -> throw PlainData.expected("true or false", value);
            });
  }

  /** Any text. */
  public static Option<String> text(String name) {
    return of(name, "text", (value, _) -> scalar(value, "text"));
  }

  /** A formula. */
  public static Option<Formula> formula(String name) {
    return of(name, "a formula", (value, _) -> Formula.parse(scalar(value, "a formula")));
  }

  /** One of an enum's constants, written in lower case with hyphens. */
  public static <E extends Enum<E>> Option<E> choice(String name, Class<E> choices) {
    Map<String, E> byName = new LinkedHashMap<>();
    for (E choice : choices.getEnumConstants()) {
      byName.put(PlainData.canonical(choice.name()), choice);
    }
    String type = "one of " + String.join(", ", byName.keySet());
    return of(
        name,
        type,
        (value, _) -> {
          E choice = byName.get(PlainData.canonical(scalar(value, type)));
          if (choice == null) {
            throw Suggestions.unknown("value", value.toString(), byName.keySet());
          }
          return choice;
        });
  }

  /** A layer or a pooling operator: a name, or a name with options. */
  public static Option<LayerSpec> spec(String name) {
    return of(name, "a name with options", LayerSpec::from);
  }

  /** An activation: a name, a name with options, or a formula. */
  public static Option<LayerSpec> activation(String name) {
    return of(
        name,
        "an activation",
        (value, origin) ->
            value instanceof String text
                ? LayerSpec.activation(text, origin)
                : LayerSpec.from(value, origin));
  }

  /** A list of layers. */
  public static Option<List<LayerSpec>> layers(String name) {
    return of(name, "a list of layers", spec(name).list().reader);
  }

  /** This option with a default. */
  public Option<T> orElse(T value) {
    return new Option<>(name, type, reader, value, false);
  }

  /** This option, which may be left out; read it with {@link Options#find}. */
  public Option<T> optional() {
    return new Option<>(name, type, reader, fallback, false);
  }

  /** This option, refusing values that fail a test; {@code what} describes those that pass. */
  public Option<T> where(Predicate<? super T> test, String what) {
    return new Option<>(
        name,
        what,
        (value, origin) -> {
          T read = reader.apply(value, origin);
          if (!test.test(read)) {
            throw PlainData.expected(what, value);
          }
          return read;
        },
        fallback,
        required);
  }

  /** This option with its value, and its default, converted. */
  public <U> Option<U> map(Function<? super T, U> convert) {
    return new Option<U>(
        name,
        type,
        (value, origin) -> convert.apply(reader.apply(value, origin)),
        fallback == null ? null : convert.apply(fallback),
        required);
  }

  /** One such value for all spatial axes, or a list with one for each. The default is kept. */
  public Option<PerAxis<T>> perAxis() {
    return new Option<PerAxis<T>>(
        name,
        type + ", or a list by axis",
        (value, origin) ->
            new PerAxis<>(items(value instanceof List<?> ? value : List.of(value), origin)),
        fallback == null ? null : new PerAxis<>(List.of(fallback)),
        required);
  }

  /** A required list of such values. */
  public Option<List<T>> list() {
    return of(name, "a list, each " + type, this::items);
  }

  /** A map from the user's own names, kept as typed, to such values; empty by default. */
  public Option<Map<String, T>> table() {
    return Option.<Map<String, T>>of(
            name,
            "names, each with " + type,
            (value, origin) -> {
              if (!(value instanceof Map<?, ?> map)) {
                throw PlainData.expected("{name: value, ...}", value);
              }
              Map<String, T> table = new LinkedHashMap<>();
              map.forEach((key, item) -> table.put(key.toString(), read(item, origin.part(key))));
              return Collections.unmodifiableMap(table);
            })
        .orElse(Map.of());
  }

  /** Its name. */
  public String name() {
    return name;
  }

  /** Its type, in words. */
  public String type() {
    return type;
  }

  /** Its default, if it has one. */
  public Optional<T> defaultValue() {
    return Optional.ofNullable(fallback);
  }

  /** Whether it must be given. */
  public boolean isRequired() {
    return required;
  }

  /** Converts and checks a value as a file has it. */
  public T read(Object value, Origin origin) {
    try {
      return reader.apply(value, origin);
    } catch (ArgandException fault) {
      throw origin.locate(fault);
    }
  }

  @Override
  public String toString() {
    return name;
  }

  private List<T> items(Object value, Origin origin) {
    if (!(value instanceof List<?> list)) {
      throw PlainData.expected("a list", value);
    }
    List<T> items = new ArrayList<>();
    for (Object item : list) {
      items.add(read(item, origin.part(items.size())));
    }
    return List.copyOf(items);
  }

  private static String scalar(Object value, String type) {
    if (value instanceof List<?> || value instanceof Map<?, ?>) {
      throw PlainData.expected(type, value);
    }
    return value.toString();
  }

  private static double number(Object value, String type) {
    String text = decimal(scalar(value, type));
    if (text.length() > 400
        || !NUMBER.matcher(text).matches()
        || Double.isInfinite(Double.parseDouble(text))) {
      throw PlainData.expected(type, value);
    }
    return Double.parseDouble(text);
  }

  /** A number as typed, in plain decimal digits: YAML also has 1_000 and 0x10. */
  private static String decimal(String typed) {
    String text = typed.strip().replace('−', '-').replaceAll("(?<=\\d)_(?=\\d)", "");
    return text.matches("0x\\p{XDigit}{1,15}") ? Long.decode(text).toString() : text;
  }

  private static long whole(Object value, String type) {
    if (value instanceof Long whole) {
      return whole;
    }
    // BigDecimal takes longer to initialise than a small model takes to read.
    Long digits = Longs.tryParse(scalar(value, type));
    if (digits != null) {
      return digits;
    }
    number(value, type);
    try {
      return new BigDecimal(decimal(value.toString())).longValueExact();
    } catch (ArithmeticException _) {
      throw PlainData.expected(type, value);
    }
  }

  private static Complex complex(Object value) {
    String type = "a real or complex number";
    Matcher parts = COMPLEX.matcher(scalar(value, type).replace(" ", "").replace('−', '-'));
    if (!parts.matches()) {
      return new Complex(number(value, type), 0);
    }
    return new Complex(
        parts.group(1) == null ? 0 : number(parts.group(1), type),
        number(parts.group(2) + (parts.group(3) == null ? "1" : parts.group(3)), type));
  }

  /**
   * One value for all spatial axes, or one for each.
   *
   * @param <T> the type of a value
   * @param values a single value, or as many as there are axes
   */
  public record PerAxis<T>(List<T> values) {
    /** Copies the list. */
    public PerAxis {
      values = List.copyOf(values);
    }

    /** One number for all axes, or one for each. */
    public static PerAxis<Integer> of(int... values) {
      return new PerAxis<>(Arrays.stream(values).boxed().toList());
    }

    /** The value for each of {@code rank} axes. */
    public List<T> forRank(int rank) {
      if (values.size() == 1) {
        return Collections.nCopies(rank, values.getFirst());
      }
      if (values.size() != rank) {
        throw new ArgandException(
            "has " + values.size() + " values, but the input has " + rank + " spatial axes");
      }
      return values;
    }
  }
}
