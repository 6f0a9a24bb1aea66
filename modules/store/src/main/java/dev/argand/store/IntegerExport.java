package dev.argand.store;

import com.google.common.primitives.Ints;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.internal.Json;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.nn.Trace.Rounding;
import dev.argand.nn.internal.FixedPoint;
import dev.argand.store.SavedModels.Quantized;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleFunction;

/** The integers and formats of a fixed-point network, read from the graph that it predicts with. */
final class IntegerExport {
  private static final int FORMAT = 1;

  private IntegerExport() {}

  static Map<String, Quantized> of(Network network) {
    network.requireScales();
    Map<String, Rounding> roundings = new LinkedHashMap<>();
    network.trace().roundings().forEach(each -> roundings.putIfAbsent(each.key(), each));
    if (roundings.isEmpty()) {
      throw new ArgandException(
          "the model is in floating point; train it with 'bits', and with 'epochs: 0' to round it as it is");
    }
    List<Node> wanted = new ArrayList<>();
    roundings.forEach((key, rounding) -> {
      wanted.add(rounding.step());
      if (network.weights().containsKey(key)) {
        wanted.add(
            rounding
                .result()
                .times(rounding.step().withRank(rounding.result().shape().rank()).map("1 / z")));
      }
    });
    Iterator<Tensor> results = evaluate(network, wanted).iterator();
    Map<String, Quantized> all = new LinkedHashMap<>();
    roundings.forEach((key, rounding) -> {
      double step = results.next().re(0);
      int fractionBits = fractionBits(step);
      Optional<Tensor> integers =
          network.weights().containsKey(key) ? Optional.of(results.next()) : Optional.empty();
      if (integers.filter(values -> values.firstNotFinite() >= 0).isPresent()) {
        throw new ArgandException("the weight " + key + " is not finite");
      }
      all.put(
          key,
          new Quantized(
              rounding.bits(), fractionBits, (int) Math.scalb(step, fractionBits), integers));
    });
    return Collections.unmodifiableMap(all);
  }

  /** The fewest that make a whole number of the step. */
  private static int fractionBits(double step) {
    int bits = -Math.getExponent(step);
    while (Math.scalb(step, bits) % 1 > 0) {
      bits++;
    }
    return bits;
  }

  /** Values that depend on the weights alone. */
  private static List<Tensor> evaluate(Network network, List<Node> values) {
    Executable executable =
        RunSettings.defaults()
            .withPrecision(Precision.DOUBLE)
            .withThreads(1)
            .compile(network.registry(), new Graph(List.of(), values));
    network.load(executable, "");
    return executable.run();
  }

  static String toJson(Network network) {
    Map<String, Quantized> quantized = of(network);
    Map<String, Object> weights = new LinkedHashMap<>();
    Map<String, Object> activations = new LinkedHashMap<>();
    quantized.forEach((key, each) -> {
      Map<String, Object> entry = new LinkedHashMap<>();
      entry.put("bits", each.bits());
      entry.put("fraction_bits", each.fractionBits());
      if (each.multiplier() != 1) {
        entry.put("multiplier", each.multiplier());
      }
      each.integers().ifPresent(values -> entry.putAll(array(values, Math::round)));
      (each.integers().isPresent() ? weights : activations).put(key, entry);
    });
    Map<String, Object> unrounded = new LinkedHashMap<>();
    network
        .weights()
        .forEach((key, values) -> {
          if (!quantized.containsKey(key) && !FixedPoint.isStep(key)) {
            unrounded.put(key, array(values, Double::valueOf));
          }
        });

    Map<String, Object> file = new LinkedHashMap<>();
    file.put("format", FORMAT);
    file.put("model", network.model().toString());
    file.put("input_scales", network.inputScales().byChannel());
    file.put("output_scales", network.outputScales().byChannel());
    network.outputLimit().ifPresent(limit -> file.put("output_limit", limit));
    file.put("activations", activations);
    file.put("weights", weights);
    file.put("floating_point", unrounded);
    return Json.printIndented(file) + "\n";
  }

  private static Map<String, Object> array(Tensor values, DoubleFunction<Number> written) {
    Map<String, Object> entry = new LinkedHashMap<>();
    entry.put("shape", Ints.asList(values.shape().toArray()));
    entry.put("re", Arrays.stream(values.realPart().toDoubles()).mapToObj(written).toList());
    if (values.domain() == Domain.COMPLEX) {
      entry.put("im", Arrays.stream(values.imaginaryPart().toDoubles()).mapToObj(written).toList());
    }
    return entry;
  }
}
