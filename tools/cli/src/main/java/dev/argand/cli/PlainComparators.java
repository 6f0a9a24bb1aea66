package dev.argand.cli;

import java.util.Comparator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/**
 * Stands in for the methods of {@link Comparator} that have these names. The JDK's give
 * serializable lambdas, which a start-up cache cannot hold.
 */
public final class PlainComparators {
  private PlainComparators() {}

  /** By a key. */
  public static <T, K extends Comparable<? super K>> Comparator<T> comparing(Function<T, K> key) {
    return (a, b) -> key.apply(a).compareTo(key.apply(b));
  }

  /** By a key, in its own order. */
  public static <T, K> Comparator<T> comparing(Function<T, K> key, Comparator<K> order) {
    return (a, b) -> order.compare(key.apply(a), key.apply(b));
  }

  /** By a key. */
  public static <T> Comparator<T> comparingInt(ToIntFunction<T> key) {
    return (a, b) -> Integer.compare(key.applyAsInt(a), key.applyAsInt(b));
  }

  /** By a key. */
  public static <T> Comparator<T> comparingLong(ToLongFunction<T> key) {
    return (a, b) -> Long.compare(key.applyAsLong(a), key.applyAsLong(b));
  }

  /** By a key. */
  public static <T> Comparator<T> comparingDouble(ToDoubleFunction<T> key) {
    return (a, b) -> Double.compare(key.applyAsDouble(a), key.applyAsDouble(b));
  }

  /** With ties broken by another order. */
  public static <T> Comparator<T> thenComparing(Comparator<T> first, Comparator<T> second) {
    return (a, b) -> {
      int order = first.compare(a, b);
      return order != 0 ? order : second.compare(a, b);
    };
  }

  /** With ties broken by a key. */
  public static <T, K extends Comparable<? super K>> Comparator<T> thenComparing(
      Comparator<T> first, Function<T, K> key) {
    return thenComparing(first, comparing(key));
  }

  /** With ties broken by a key. */
  public static <T> Comparator<T> thenComparingInt(Comparator<T> first, ToIntFunction<T> key) {
    return thenComparing(first, comparingInt(key));
  }

  /** With ties broken by a key. */
  public static <T> Comparator<T> thenComparingLong(Comparator<T> first, ToLongFunction<T> key) {
    return thenComparing(first, comparingLong(key));
  }
}
