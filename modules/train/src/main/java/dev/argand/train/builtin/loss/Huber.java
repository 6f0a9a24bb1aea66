package dev.argand.train.builtin.loss;

import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Option;
import java.util.Map;

/** Quadratic in small errors and linear in large ones. */
public final class Huber extends EntryLoss {
  public static final Option<Double> DELTA =
      Option.number("huber-delta").where(delta -> delta > 0, "a number above 0").orElse(1.0);

  public Huber() {
    super("huber", "Quadratic in small errors and linear in large ones", DELTA);
  }

  @Override
  public Terms terms(Sample sample) {
    return sample.meanOfEntries(
        Node.map(
            "where(abs(e) <= delta, abs(e) * abs(e) / 2, delta * (abs(e) - delta / 2))",
            Map.of("e", sample.error(), "delta", Node.constant(sample.get(DELTA)))));
  }
}
