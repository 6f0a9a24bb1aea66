package dev.argand.core.plugin;

import dev.argand.core.ArgandException;
import dev.argand.core.Complex;
import dev.argand.core.formula.Formula;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The values that a model file can hold: String, Long, Double, Boolean, and lists and maps. */
public final class PlainData {
  private PlainData() {}

  /** An immutable copy. Specs, enums, formulas and other numbers become what a file would have. */
  public static Object of(Object value) {
    return switch (value) {
      case String _, Boolean _, Long _, Double _ -> value;
      case Integer _, Short _, Byte _ -> ((Number) value).longValue();
      case Number number -> Double.valueOf(number.toString());
      case Enum<?> constant -> canonical(constant.name());
      case Formula formula -> formula.toString();
      case Complex number -> number.toString();
      case LayerSpec spec -> spec.toData();
      case PerAxis<?> each -> of(each.values().size() == 1 ? each.values().get(0) : each.values());
      case int[] numbers -> of(Arrays.stream(numbers).boxed().toList());
      case List<?> list -> list.stream().map(PlainData::of).toList();
      case Map<?, ?> map -> ofMap(map);
      default -> throw new ArgandException("a model cannot hold a " + value.getClass().getName());
    };
  }

  /** An immutable copy of a map, in its order. */
  public static Map<String, Object> ofMap(Map<?, ?> map) {
    Map<String, Object> copy = new LinkedHashMap<>();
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
