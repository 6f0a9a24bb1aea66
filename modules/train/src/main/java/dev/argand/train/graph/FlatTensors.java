package dev.argand.train.graph;

import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import java.util.Map;
import java.util.TreeMap;

/** Named tensors as bare numbers, for a receiver that knows their shapes. */
public final class FlatTensors {
  private FlatTensors() {}

  public static Map<String, double[]> of(Map<String, Tensor> tensors, Precision precision) {
    Map<String, double[]> flat = new TreeMap<>();
    tensors.forEach((name, value) -> flat.put(name, value.to(precision).toDoubles()));
    return flat;
  }

  /** The models, with the given numbers in those that have any. */
  public static Map<String, Tensor> like(
      Map<String, Tensor> models, Map<String, double[]> flat, Precision precision) {
    Map<String, Tensor> tensors = new TreeMap<>(models);
    flat.forEach((name, numbers) ->
        tensors.computeIfPresent(name, (_, model) -> like(model, numbers).to(precision)));
    return tensors;
  }

  private static Tensor like(Tensor model, double[] numbers) {
    return model.domain() == Domain.COMPLEX
        ? Tensor.interleaved(model.shape(), numbers)
        : Tensor.real(model.shape(), numbers);
  }
}
