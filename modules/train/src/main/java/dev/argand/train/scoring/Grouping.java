package dev.argand.train.scoring;

import com.google.common.primitives.Doubles;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.train.data.Data;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The group of each example, from a value for each: a number such as its SNR, or a name. */
public final class Grouping {
  /** With more, the values are a measured quantity, and each group would hold next to nothing. */
  private static final int MOST_GROUPS = 1000;

  /** What the examples of one group share. */
  public record Key(String name, OptionalDouble number) {}

  private static final Comparator<Key> ORDER =
      Comparator.<Key>comparingDouble(key -> key.number.orElse(Double.POSITIVE_INFINITY))
          .thenComparing(Key::name);

  private final List<Key> keys;
  private final int[] groups;

  private Grouping(List<Key> keys, int[] groups) {
    this.keys = keys;
    this.groups = groups;
  }

  /** Checks the values, and finds those that differ. */
  public static Grouping of(Data by) {
    Tensor values = by.values();
    if (values.domain() != Domain.REAL
        || IntStream.range(0, values.shape().rank())
                .filter(axis -> values.shape().get(axis) != 1)
                .count()
            > 1) {
      throw new ArgandException(
          "groups need one real number or name for each sample, not %s %s; of a table, pick a column as FILE:NAME"
              .formatted(values.domain(), values.shape()));
    }
    // Adding zero makes one group of 0 and −0.
    double[] all = DoubleStream.of(values.toDoubles()).map(value -> value + 0.0).toArray();
    if (DoubleStream.of(all).anyMatch(Double::isNaN)) {
      throw new ArgandException("a value to group by is not a number");
    }
    double[] distinct = DoubleStream.of(all).distinct().limit(MOST_GROUPS + 1).sorted().toArray();
    if (distinct.length > MOST_GROUPS) {
      throw new ArgandException(
          "there are over %d different values to group by; round them first"
              .formatted(MOST_GROUPS));
    }
    List<Key> byValue = DoubleStream.of(distinct).mapToObj(value -> key(value, by)).toList();
    List<Key> keys = byValue.stream().distinct().sorted(ORDER).toList();
    int[] places = byValue.stream().mapToInt(keys::indexOf).toArray();
    return new Grouping(
        keys,
        DoubleStream.of(all)
            .mapToInt(value -> places[Arrays.binarySearch(distinct, value)])
            .toArray());
  }

  private static Key key(double value, Data by) {
    if (!by.names().isEmpty()) {
      String name = by.names().get((int) value);
      Double number = Doubles.tryParse(name);
      return new Key(name, number == null ? OptionalDouble.empty() : OptionalDouble.of(number));
    }
    if (Double.isInfinite(value)) {
      return new Key(value > 0 ? "inf" : "-inf", OptionalDouble.of(value));
    }
    // A tenth in single precision is to read as 0.1, and a whole number as no fraction.
    boolean isSingle = by.values().precision() == Precision.SINGLE && value != Math.rint(value);
    BigDecimal written =
        new BigDecimal(isSingle ? Float.toString((float) value) : Double.toString(value));
    return new Key(
        written.stripTrailingZeros().toPlainString(), OptionalDouble.of(written.doubleValue()));
  }

  /** The groups: numbers in rising order, then names in the order of the alphabet. */
  List<Key> keys() {
    return keys;
  }

  int size() {
    return groups.length;
  }

  /** The place among the keys of an example's group. */
  int groupOf(long example) {
    return groups[Math.toIntExact(example)];
  }

  long countOf(int group) {
    return IntStream.of(groups).filter(own -> own == group).count();
  }

  /** The grouping of the same examples, taken in this order. */
  Grouping reordered(List<Range> order) {
    return new Grouping(
        keys,
        order.stream()
            .flatMapToLong(range -> LongStream.range(range.from(), range.to()))
            .mapToInt(this::groupOf)
            .toArray());
  }
}
