package dev.argand.conformance.plugins;

import dev.argand.core.Complex;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.nn.Trace.Mode;
import dev.argand.store.ModelFiles;
import dev.argand.testkit.Probe;
import dev.argand.testkit.Tensors;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;

/** Small networks from a line of text, run on the scalar backend in double precision. */
final class Fixtures {
  static final Registry REGISTRY = Registry.load();
  static final Path ROOT = Path.of(System.getProperty("argand.root"));
  static final double ROUNDING = 1e-11;

  private Fixtures() {}

  /** {@code input} is such as "periodic real [1, 8]", and {@code layers} a YAML list's items. */
  static Model model(String input, String layers) {
    return ModelFiles.parse(
        "input: {shape: %s, type: %s, periodic: %s}\nlayers: [%s]"
            .formatted(
                input.substring(input.indexOf('[')),
                input.contains("complex") ? "complex" : "real",
                input.contains("periodic"),
                layers));
  }

  static Network network(String input, String layers) {
    return network(model(input, layers));
  }

  static Network network(Model model) {
    return Network.of(model, REGISTRY, 1, Precision.DOUBLE);
  }

  static Predictor predictor(Network network) {
    return network.predictor(
        RunSettings.defaults()
            .withBackend("scalar")
            .withPrecision(Precision.DOUBLE)
            .withThreads(1));
  }

  static Probe probe(Network network) {
    return new Probe(network, Mode.PREDICTION, REGISTRY.backend("scalar"), Precision.DOUBLE);
  }

  /** The entries of the output for one real sample. */
  static double[] predict(Network network, double... sample) {
    Shape shape = network.model().input().shape().prepend(1);
    return predictor(network).predict(Tensor.real(shape, sample)).toDoubles();
  }

  static Tensor randomBatch(Network network, int samples) {
    return Tensors.random(
        network.model().input().shape().prepend(samples),
        network.model().input().domain(),
        new SplittableRandom(samples));
  }

  static List<Backend> backends() {
    return names(Registry.Kind.BACKEND).stream()
        .filter(name -> name.equals("scalar") || name.equals(REGISTRY.backend().name()))
        .map(REGISTRY::backend)
        .toList();
  }

  static List<String> names(Registry.Kind kind) {
    return REGISTRY.entries().stream()
        .filter(entry -> entry.kind() == kind)
        .map(Registry.Entry::name)
        .toList();
  }

  static Complex complex(double re, double im) {
    return new Complex(re, im);
  }
}
