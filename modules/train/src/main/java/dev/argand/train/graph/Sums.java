package dev.argand.train.graph;

import com.google.common.collect.Maps;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.core.numerics.Vectors;
import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;

/** A loss's sum and weight with named arrays, all of which add up over shards. */
public record Sums(double sum, double weight, Map<String, double[]> arrays)
    implements Serializable {
  /** Those of no data. */
  public static final Sums NONE = new Sums(0, 0, Map.of());

  public static Sums of(RunningLoss running, Map<String, double[]> arrays) {
    return new Sums(running.sum(), running.weight(), arrays);
  }

  /** Adds into this one's arrays. One that is absent counts as zeros. */
  public Sums plus(Sums other) {
    Map<String, double[]> both = new TreeMap<>(arrays);
    other.arrays.forEach((name, values) -> both.merge(name, values, Sums::add));
    return new Sums(sum + other.sum, weight + other.weight, both);
  }

  private static double[] add(double[] total, double[] more) {
    Vectors.add(total, 1, more, 0);
    return total;
  }

  public RunningLoss running() {
    RunningLoss running = new RunningLoss();
    running.add(sum, weight);
    return running;
  }

  /** The tensors, with each array over the weight in place of the tensor of its name. */
  public Map<String, Tensor> withMeans(Map<String, Tensor> tensors, Precision precision) {
    return FlatTensors.like(
        tensors,
        Maps.transformValues(arrays, total -> Vectors.scaled(1 / weight, total)),
        precision);
  }
}
