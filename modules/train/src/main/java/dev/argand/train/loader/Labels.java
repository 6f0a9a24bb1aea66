package dev.argand.train.loader;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.primitives.Doubles;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.internal.Suggestions;
import dev.argand.core.plugin.Loss;
import dev.argand.nn.Network;
import dev.argand.train.builtin.loss.ClassOptions;
import dev.argand.train.data.internal.BlockReader;
import dev.argand.train.settings.Keys;
import dev.argand.train.settings.Settings;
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

/**
 * Maps names, whole numbers and one-hot rows to class indices, and an ignored label to −1.
 *
 * <p>The classes are those that {@code classes} states, or else those that the network was trained
 * with, or else they follow from the labels. Where a class is absent the labels may fit more than
 * one order. One is then picked only if the choice cannot matter: for weights that were just drawn,
 * with no option that tells the classes apart.
 */
public final class Labels {
  private final Network network;
  private final Settings settings;
  private final Loss.Target kind;
  private final int count;
  private final Optional<String> ignored;
  private final double ignoredNumber;

  /** The names, or the range of the numbers, among some labels. */
  public record Seen(Set<String> names, double lowest, double highest) implements Serializable {
    static final Seen NOTHING =
        new Seen(Set.of(), Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);

    Seen plus(Seen other) {
      return new Seen(
          Set.copyOf(Sets.union(names, other.names)),
          Math.min(lowest, other.lowest),
          Math.max(highest, other.highest));
    }
  }

  /** For a network with one output. */
  Labels(Network network, Settings settings) {
    this.network = network;
    this.settings = settings;
    kind = settings.loss().plugin().target();
    count = kind == Loss.Target.BINARY ? 2 : network.trace().output().shape().get(0);
    ignored = settings.find(Keys.IGNORE_LABEL);
    ignoredNumber = ignored.map(Doubles::tryParse).orElse(Double.NaN);
    if (count < 2) {
      throw new ArgandException(
          settings.loss().plugin().name()
              + " needs an output for each class; for one logit use binary-cross-entropy");
    }
  }

  /** The classes, if they do not depend on the labels at hand. */
  Optional<List<String>> known() {
    List<String> stated = settings.get(Keys.CLASSES);
    if (stated.isEmpty()) {
      return Optional.of(network.classes()).filter(classes -> !classes.isEmpty());
    }
    if (stated.size() != count || Set.copyOf(stated).size() != count) {
      throw new ArgandException(
          "classes must name each of the model's %d classes once, but it is %s"
              .formatted(count, stated));
    }
    return Optional.of(stated);
  }

  /** What a target holds, as {@link BlockReader} read it. */
  Seen observe(Tensor target, List<String> written) {
    Set<String> names = new HashSet<>(written);
    ignored.ifPresent(names::remove);
    boolean isOneHot = kind == Loss.Target.CLASSES && target.shape().get(1) > 1;
    DoubleSummaryStatistics numbers =
        IntStream.range(0, written.isEmpty() && !isOneHot ? target.size() : 0)
            .mapToDouble(target::re)
            .filter(label -> label != ignoredNumber)
            .summaryStatistics();
    return new Seen(names, numbers.getMin(), numbers.getMax());
  }

  /** The classes for these labels; for none, the indices. */
  List<String> classes(Seen seen) {
    return known().orElseGet(() -> seen.names.isEmpty() ? numbered(seen) : named(seen.names));
  }

  private List<String> named(Set<String> names) {
    if (names.size() > count) {
      throw new ArgandException(
          "the target has %d classes, but the model tells %d apart".formatted(names.size(), count));
    }
    List<String> classes = new ArrayList<>(new TreeSet<>(names));
    if (classes.size() < count) {
      requireAnyOrderServes(
          "the target names only %d of %d classes".formatted(classes.size(), count));
    }
    while (classes.size() < count) {
      classes.add("(unused " + classes.size() + ")");
    }
    return classes;
  }

  private List<String> numbered(Seen seen) {
    // An ignored label is no class, so it rules out the numbering that has it at its end.
    boolean fitsFromZero = seen.lowest >= 0 && !(seen.highest > count - 1);
    boolean fitsFromOne = seen.lowest >= 1 && !(seen.highest > count);
    String range = "the labels run from %s to %s".formatted(text(seen.lowest), text(seen.highest));
    if (!fitsFromZero && !fitsFromOne) {
      throw new ArgandException(
          "%s, but %d classes are numbered 0 to %d or 1 to %d; 'classes' under train can list other numbers"
              .formatted(range, count, count - 1, count));
    }
    boolean isOpen = fitsFromZero && fitsFromOne && seen.lowest <= seen.highest;
    if (isOpen && ignoredNumber != 0 && ignoredNumber != count) {
      requireAnyOrderServes(range + ", which fits both 0 to " + (count - 1) + " and 1 to " + count);
    }
    int first = !fitsFromZero || (isOpen && ignoredNumber == 0) ? 1 : 0;
    return IntStream.range(first, first + count).mapToObj(Integer::toString).toList();
  }

  private void requireAnyOrderServes(String doubt) {
    boolean isSymmetric =
        kind == Loss.Target.CLASSES && !settings.isGiven(ClassOptions.WEIGHTS) && hasDrawnWeights();
    if (!isSymmetric) {
      throw new ArgandException(
          doubt
              + ", so it is open which output means which; list the label of each output in order as 'classes: [...]' under train");
    }
  }

  private boolean hasDrawnWeights() {
    Map<String, Tensor> drawn = Network.of(network.model(), network.registry()).weights();
    return !drawn.isEmpty()
        && drawn.equals(Maps.transformValues(network.weights(), each -> each.to(Precision.SINGLE)));
  }

  /** The class indices, with one channel for a choice among classes. */
  Tensor encode(Tensor target, List<String> written, List<String> classes) {
    if (kind == Loss.Target.CLASSES && target.shape().get(1) > 1) {
      return fromOneHot(target, classes);
    }
    Map<String, Integer> indices = new HashMap<>();
    classes.forEach(name -> indices.put(name, indices.size()));
    ignored.ifPresent(name -> indices.put(name, -1));
    boolean takesProbabilities =
        kind == Loss.Target.BINARY && written.isEmpty() && classes.equals(List.of("0", "1"));
    Map<Double, Integer> known = new HashMap<>();
    Precision precision = takesProbabilities ? target.precision() : Precision.SINGLE;
    Tensor.Builder encoded = Tensor.builder(target.shape(), Domain.REAL, precision);
    for (int at = 0; at < target.size(); at++) {
      double value = target.re(at);
      if (value == ignoredNumber && written.isEmpty()) {
        value = -1;
      } else if (!(takesProbabilities && value >= 0 && value <= 1)) {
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
    int leftOut = ignored.map(classes::indexOf).orElse(-1);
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
      encoded.set(at, hot == leftOut ? -1 : hot, 0);
    }
    return encoded.build();
  }

  private static String text(double label) {
    return label == (long) label ? Long.toString((long) label) : Double.toString(label);
  }
}
