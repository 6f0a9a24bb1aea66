package dev.argand.train.graph;

import dev.argand.core.ArgandException;
import dev.argand.core.Plane;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Learned weights as one real vector: each in turn, real parts before imaginary ones. */
public record WeightVector(Map<String, Node> layout, Precision precision) {
  public static WeightVector of(Problem problem) {
    return new WeightVector(problem.learned(), problem.run().precision());
  }

  public int size() {
    return layout.values().stream()
        .mapToInt(node -> node.shape().size() * node.domain().parts())
        .reduce(0, Math::addExact);
  }

  public double[] pack(Map<String, Tensor> weights) {
    double[] vector = new double[size()];
    int at = 0;
    for (String key : layout.keySet()) {
      Tensor value = Objects.requireNonNull(weights.get(key));
      for (int part = 0; part < value.domain().parts(); part++, at += value.size()) {
        value.read(part, 0, value.size(), Plane.wrap(vector), at, 1);
      }
    }
    return vector;
  }

  public Map<String, Tensor> unpack(double[] vector) {
    if (vector.length != size()) {
      throw new ArgandException(
          "the model has %d real weights to learn, but the vector has %d"
              .formatted(size(), vector.length));
    }
    Map<String, Tensor> weights = new LinkedHashMap<>();
    int at = 0;
    for (Map.Entry<String, Node> entry : layout.entrySet()) {
      Node node = entry.getValue();
      int size = node.shape().size();
      Tensor.Builder value = Tensor.builder(node.shape(), node.domain(), precision);
      for (int part = 0; part < node.domain().parts(); part++, at += size) {
        value.write(part, 0, size, Plane.wrap(vector), at, 1);
      }
      weights.put(entry.getKey(), value.build());
    }
    return weights;
  }

  /** Adds the last outputs of a run, one for each weight, to a vector. */
  public void addTo(double[] vector, List<Tensor.Builder> outputs) {
    int output = outputs.size() - layout.size();
    int at = 0;
    for (Node node : layout.values()) {
      Tensor.Builder gradient = outputs.get(output++);
      int size = node.shape().size();
      for (int part = 0; part < node.domain().parts(); part++) {
        for (int index = 0; index < size; index++) {
          vector[at++] += gradient.get(part, index);
        }
      }
    }
  }
}
