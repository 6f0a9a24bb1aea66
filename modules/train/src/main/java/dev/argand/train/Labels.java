package dev.argand.train;

import com.google.common.collect.Sets;
import com.google.common.primitives.Doubles;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.internal.Suggestions;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Maps names, whole numbers and one-hot rows to class indices, and an ignored label to −1. */
final class Labels {
  private final Loss loss;
  private final int count;
  private final Optional<String> ignored;
  private final double ignoredNumber;

  /** The names, or the range of the numbers, among some labels. */
  record Seen(Set<String> names, double lowest, double highest) implements Serializable {
    static final Seen NOTHING =
        new Seen(Set.of(), Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);

    Seen plus(Seen other) {
      return new Seen(
          Set.copyOf(Sets.union(names, other.names)),
          Math.min(lowest, other.lowest),
          Math.max(highest, other.highest));
    }
  }

  Labels(Loss loss, int outputs, Optional<String> ignored) {
    this.loss = loss;
    this.count = loss.isBinary() ? 2 : outputs;
    this.ignored = ignored;
    this.ignoredNumber = ignored.map(Doubles::tryParse).orElse(Double.NaN);
    if (count < 2) {
      throw new ArgandException(
          "cross-entropy needs an output for each class; for one logit use binary-cross-entropy");
    }
  }

  /** What a target holds, as {@link Targets} read it. */
  Seen observe(Tensor target, List<String> written) {
    Set<String> names = new HashSet<>(written);
    ignored.ifPresent(names::remove);
    DoubleSummaryStatistics numbers =
        IntStream.range(0, written.isEmpty() && target.shape().get(1) == 1 ? target.size() : 0)
            .mapToDouble(target::re)
            .filter(label -> label != ignoredNumber)
            .summaryStatistics();
    return new Seen(names, numbers.getMin(), numbers.getMax());
  }

  /** The classes of these labels; of none, the indices. */
  List<String> classes(Seen seen) {
    Set<String> names = new TreeSet<>(seen.names);
    double lowest = seen.lowest;
    double highest = seen.highest;
    if (!names.isEmpty()) {
      if (names.size() > count) {
        throw new ArgandException(
            "the target has %d classes, but the model tells %d apart"
                .formatted(names.size(), count));
      }
      List<String> classes = new ArrayList<>(names);
      while (classes.size() < count) {
        classes.add("(unused " + classes.size() + ")");
      }
      return classes;
    }
    int first = highest < count || Double.isNaN(highest) ? 0 : 1;
    if (lowest < first || highest > count) {
      throw new ArgandException(
          "the labels run from %s to %s, but %d classes are numbered 0 to %d or 1 to %d"
              .formatted(text(lowest), text(highest), count, count - 1, count));
    }
    return IntStream.range(first, first + count).mapToObj(Integer::toString).toList();
  }

  /** The class indices, with one channel for cross-entropy. */
  Tensor encode(Tensor target, List<String> written, List<String> classes) {
    if (loss.isCategorical() && target.shape().get(1) > 1) {
      return fromOneHot(target, classes);
    }
    Map<String, Integer> indices = new HashMap<>();
    classes.forEach(name -> indices.put(name, indices.size()));
    ignored.ifPresent(name -> indices.put(name, -1));
    // A binary target may also be a probability.
    boolean soft = loss.isBinary() && written.isEmpty() && classes.getFirst().equals("0");
    Map<Double, Integer> known = new HashMap<>();
    Precision precision = soft ? target.precision() : Precision.SINGLE;
    Tensor.Builder encoded = Tensor.builder(target.shape(), Domain.REAL, precision);
    for (int at = 0; at < target.size(); at++) {
      double value = target.re(at);
      if (value == ignoredNumber && written.isEmpty()) {
        value = -1;
      } else if (!(soft && value >= 0 && value <= 1)) {
        value =
            known.computeIfAbsent(
                value,
                label ->
                    index(
                        written.isEmpty() ? text(label) : written.get(label.intValue()), indices));
      }
      encoded.set(at, value, 0);
    }
    return encoded.build();
  }

  private static int index(String label, Map<String, Integer> indices) {
    Integer index = indices.get(label);
    if (index == null) {
      throw Suggestions.unknown("class label", label, indices.keySet());
    }
    return index;
  }

  private Tensor fromOneHot(Tensor rows, List<String> classes) {
    Shape shape = rows.shape().with(1, 1);
    int positions = shape.from(1).size();
    int left = ignored.map(classes::indexOf).orElse(-1);
    Tensor.Builder encoded = Tensor.builder(shape, Domain.REAL, Precision.SINGLE);
    for (int at = 0, size = shape.size(); at < size; at++) {
      int hot = -1;
      int set = 0;
      for (int index = 0; index < count; index++) {
        double value = rows.re((at / positions * count + index) * positions + at % positions);
        hot = value == 1 ? index : hot;
        set += value == 0 ? 0 : 1;
      }
      if (hot < 0 || set != 1) {
        throw new ArgandException(
            "sample " + (at / positions + 1) + " of the target is not one-hot: one 1 among zeros");
      }
      encoded.set(at, hot == left ? -1 : hot, 0);
    }
    return encoded.build();
  }

  private static String text(double label) {
    return label == (long) label ? Long.toString((long) label) : Double.toString(label);
  }
}
