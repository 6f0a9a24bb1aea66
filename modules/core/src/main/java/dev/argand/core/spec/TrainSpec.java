package dev.argand.core.spec;

import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Metric;
import dev.argand.core.plugin.Optimizer;
import dev.argand.core.plugin.Option;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Options.PlainData;
import dev.argand.core.plugin.Origin;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Some keys under a model's {@code train}, set through typed methods. Immutable. A subclass has a
 * method for each of a plugin's options, so each option is still declared once:
 *
 * {@snippet :
 * public static final class Spec extends TrainSpec<Spec> {
 *   public Spec() { super(new RmsProp()); }
 *   public Spec alpha(double decay) { return with(ALPHA, decay); }
 * }
 * }
 *
 * @param <S> the subclass, which its methods return
 */
public abstract class TrainSpec<S extends TrainSpec<S>> implements Cloneable {
  private Map<String, Object> keys;

  /** No keys yet. */
  protected TrainSpec() {
    keys = Map.of();
  }

  /** Chooses a loss. */
  protected TrainSpec(Loss loss) {
    keys = Map.of("loss", loss.name());
  }

  /** Chooses an optimiser. */
  protected TrainSpec(Optimizer optimizer) {
    keys = Map.of("optimizer", optimizer.name());
  }

  /** Chooses a metric to report. */
  protected TrainSpec(Metric metric) {
    keys = Map.of("metrics", List.of(metric.name()));
  }

  /** The keys as a model file has them. */
  public final Map<String, Object> keys() {
    return keys;
  }

  /** The keys of several specs; a later one wins, but all their metrics are reported. */
  public static Map<String, Object> keys(TrainSpec<?>... specs) {
    Map<String, Object> all = new LinkedHashMap<>();
    for (TrainSpec<?> spec : specs) {
      spec.keys.forEach((key, value) ->
          all.merge(key, value, (old, next) -> key.equals("metrics") ? joined(old, next) : next));
    }
    return all;
  }

  private static List<?> joined(Object first, Object second) {
    return Stream.concat(((List<?>) first).stream(), ((List<?>) second).stream())
        .distinct()
        .toList();
  }

  /** A copy with one more key, whose value is checked at once. */
  @SuppressWarnings("unchecked") // A copy has the subclass's type.
  protected final <T> S with(Option<T> option, T value) {
    Object written = PlainData.of(value);
    var _ = Options.of(List.of(option), Map.of(option.name(), written), Origin.NONE);
    Map<String, Object> more = new LinkedHashMap<>(keys);
    more.put(option.name(), written);
    try {
      TrainSpec<S> copy = (TrainSpec<S>) clone();
      copy.keys = Collections.unmodifiableMap(more);
      return (S) copy;
    } catch (CloneNotSupportedException impossible) {
      throw new AssertionError(impossible);
    }
  }

  @Override
  public final String toString() {
    return keys.toString();
  }
}
