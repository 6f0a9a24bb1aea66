package dev.argand.testkit;

import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Model;
import dev.argand.nn.Network;
import dev.argand.nn.Predictor;
import dev.argand.nn.RunSettings;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.Trace.Weight;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * A network under test, with a batch of random data that is the same in every run.
 *
 * @param network the network
 * @param input the batch
 * @param cotangent the weight of each output in the loss
 * @param predictor runs it on the reference backend in double precision
 */
record Specimen(Network network, Tensor input, Tensor cotangent, Predictor predictor) {
  static final String REFERENCE = "scalar";
  static final RunSettings SETTINGS =
      RunSettings.defaults().withBackend(REFERENCE).withPrecision(Precision.DOUBLE).withThreads(1);

  private static final int SAMPLES = 3;

  static Specimen of(Model model, Registry registry) {
    SplittableRandom random = new SplittableRandom(1);
    Network fresh = Network.of(model, registry, 1, Precision.DOUBLE);
    // Weights often start at 0 or 1, which would hide faults.
    Map<String, Tensor> weights = new HashMap<>(fresh.weights());
    for (Weight weight : fresh.trace().parameters()) {
      weights.computeIfPresent(
          weight.key(),
          (_, start) ->
              Tensors.plus(start, 0.1, Tensors.random(start.shape(), start.domain(), random)));
    }
    Network network = fresh.withWeights(weights);
    return new Specimen(
        network,
        batch(network.trace().input(), random),
        batch(network.trace().output(), random),
        network.predictor(SETTINGS));
  }

  private static Tensor batch(Node like, SplittableRandom random) {
    // Single precision holds these exactly, so every backend starts from the same numbers.
    return Tensors.random(like.shape().prepend(SAMPLES), like.domain(), random)
        .to(Precision.SINGLE)
        .to(Precision.DOUBLE);
  }

  Probe reference(Mode mode) {
    Backend backend = network.registry().backend(REFERENCE);
    return new Probe(network, mode, backend, Precision.DOUBLE);
  }

  Tensor predict(Tensor batch) {
    return predictor.predict(batch);
  }
}
