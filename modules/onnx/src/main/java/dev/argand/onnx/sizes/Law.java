package dev.argand.onnx.sizes;

import com.google.common.math.DoubleMath;
import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * How a number follows the lengths: a coefficient times a power of a product of staircases, one for
 * each length that matters. Sizes have the power 1; a mean's 1/(height · width) has −1.
 */
public record Law(double coefficient, List<Staircase> staircases, double power) {
  private static final double[] POWERS = {1, -1, -0.5, 0.5, -2};
  private static final double TOLERANCE = 1e-11;

  /** The most units that a real staircase's smallest rise is tried as. */
  private static final int MOST_UNITS = 16;

  /**
   * The whole number rise · ⌊length / period⌋ + offsets[length mod period], where the period is the
   * count of the offsets. Padding, strides, cropping and upsampling, in any order, give one.
   *
   * @param axis which length
   */
  public record Staircase(int axis, long rise, List<Long> offsets) {
    long at(int length) {
      return rise * (length / offsets.size()) + offsets.get(length % offsets.size());
    }

    /** The one of the shortest period, which divides the given one, through all these values. */
    static Optional<Staircase> fit(int axis, int period, TreeMap<Integer, Long> byLength) {
      return IntStream.rangeClosed(1, period)
          .filter(divisor -> period % divisor == 0)
          .mapToObj(divisor -> through(axis, divisor, byLength))
          .filter(stairs ->
              byLength.entrySet().stream().allMatch(at -> stairs.at(at.getKey()) == at.getValue()))
          .findFirst();
    }

    private static Staircase through(int axis, int period, TreeMap<Integer, Long> byLength) {
      Map<Integer, Map.Entry<Integer, Long>> firsts = new TreeMap<>();
      long rise = 0;
      for (Map.Entry<Integer, Long> at : byLength.entrySet()) {
        Map.Entry<Integer, Long> first = firsts.putIfAbsent(at.getKey() % period, at);
        if (first != null) {
          rise = (at.getValue() - first.getValue()) / ((at.getKey() - first.getKey()) / period);
        }
      }
      long[] offsets = new long[period];
      for (Map.Entry<Integer, Long> first : firsts.values()) {
        offsets[first.getKey() % period] = first.getValue() - rise * (first.getKey() / period);
      }
      return new Staircase(axis, rise, Arrays.stream(offsets).boxed().toList());
    }
  }

  /** Whether it gives this value, as any law gives a NaN. */
  boolean gives(List<Integer> lengths, double value) {
    return Double.isNaN(value)
        || DoubleMath.fuzzyEquals(at(lengths), value, TOLERANCE * Math.abs(value));
  }

  private double at(List<Integer> lengths) {
    double product = 1;
    for (Staircase staircase : staircases) {
      product *= (double) staircase.at(lengths.get(staircase.axis));
    }
    return coefficient * Math.pow(product, power);
  }

  /**
   * The law that gives each value at its point, if there is one.
   *
   * @param points the lengths; each staircase comes from those that leave the first along one axis
   * @param periods by axis, a multiple of every staircase's period
   */
  static Optional<Law> fit(List<List<Integer>> points, List<Integer> periods, double[] values) {
    return DoubleStream.of(POWERS)
        .mapToObj(power -> candidate(points, periods, values, power))
        .filter(law ->
            IntStream.range(0, values.length).allMatch(at -> law.gives(points.get(at), values[at])))
        .findFirst();
  }

  private static Law candidate(
      List<List<Integer>> points, List<Integer> periods, double[] values, double power) {
    List<Staircase> staircases = new ArrayList<>();
    for (int axis = 0; axis < periods.size(); axis++) {
      int along = axis;
      TreeMap<Integer, Double> line = new TreeMap<>();
      for (int at = 0; at < values.length; at++) {
        if (!Double.isNaN(values[at]) && isOnLine(points.get(at), points.getFirst(), axis)) {
          double root = power == 1 ? values[at] : Math.pow(Math.abs(values[at]), 1 / power);
          line.put(points.get(at).get(axis), root);
        }
      }
      asWholeNumbers(line)
          .flatMap(whole -> Staircase.fit(along, periods.get(along), whole))
          .ifPresent(staircases::add);
    }
    Law unscaled = new Law(1, staircases, power);
    double coefficient =
        IntStream.range(0, values.length)
            .mapToDouble(at -> values[at] / unscaled.at(points.get(at)))
            .filter(Double::isFinite)
            .findFirst()
            .orElse(Double.NaN);
    return new Law(coefficient, staircases, power);
  }

  private static boolean isOnLine(List<Integer> point, List<Integer> origin, int axis) {
    return IntStream.range(0, point.size())
        .allMatch(other -> other == axis || point.get(other).equals(origin.get(other)));
  }

  /** The smallest whole numbers in the same proportions; none if the values do not vary. */
  private static Optional<TreeMap<Integer, Long>> asWholeNumbers(TreeMap<Integer, Double> line) {
    double[] sorted = line.values().stream().mapToDouble(value -> value).sorted().toArray();
    double[] rises =
        IntStream.range(1, sorted.length)
            .filter(at -> sorted[at] - sorted[at - 1] > TOLERANCE * Math.abs(sorted[at]))
            .mapToDouble(at -> sorted[at] - sorted[at - 1])
            .toArray();
    // Among equal rises, that between the smallest values has the least rounding.
    double least = Arrays.stream(rises).min().orElse(Double.NaN);
    double smallestRise =
        Arrays.stream(rises).filter(rise -> rise < 1.001 * least).findFirst().orElse(Double.NaN);
    if (!Double.isFinite(smallestRise)) {
      return Optional.empty();
    }
    DoubleStream units =
        Arrays.stream(sorted).allMatch(DoubleMath::isMathematicalInteger)
            ? DoubleStream.of(
                (double)
                    Arrays.stream(sorted)
                        .mapToLong(value -> (long) Math.abs(value))
                        .reduce(0, LongMath::gcd))
            : IntStream.rangeClosed(1, MOST_UNITS).mapToDouble(count -> smallestRise / count);
    return units
        .filter(unit ->
            Arrays.stream(sorted)
                .allMatch(value -> Math.abs(Math.IEEEremainder(value / unit, 1)) < 0.01))
        .mapToObj(unit -> {
          TreeMap<Integer, Long> whole = new TreeMap<>();
          line.forEach((length, value) -> whole.put(length, Math.round(value / unit)));
          return whole;
        })
        .findFirst();
  }
}
