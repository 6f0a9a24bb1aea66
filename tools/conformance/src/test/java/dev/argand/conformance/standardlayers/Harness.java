package dev.argand.conformance.standardlayers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.argand.compiler.Gradients;
import dev.argand.core.Domain;
import dev.argand.core.Precision;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Initializer;
import dev.argand.core.plugin.Registry;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.nn.Trace;
import dev.argand.nn.Trace.Mode;
import dev.argand.store.ModelFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Builds and runs the small networks of this package's tests. */
final class Harness {
  static final Registry REGISTRY = Registry.load();
  static final RunSettings EXACT =
      RunSettings.defaults().withBackend("scalar").withPrecision(Precision.DOUBLE).withThreads(1);

  private Harness() {}

  static Network network(Shape shape, Domain domain, String layers) {
    String text = "input: {shape: %s, type: %s}\nlayers: [%s]".formatted(shape, domain, layers);
    return Network.of(ModelFiles.parse(text), REGISTRY);
  }

  /** A network for samples like those of a batch. */
  static Network network(Tensor batch, String layers) {
    return network(batch.shape().from(1), batch.domain(), layers);
  }

  static Tensor predict(String layers, Tensor batch) {
    return network(batch, layers).predictor(EXACT).predict(batch);
  }

  static Tensor random(Domain domain, int... shape) {
    return Initializer.normal(1).create(Shape.of(shape), domain, new SplittableRandom(7));
  }

  /**
   * One training pass under the mean squared error.
   *
   * @param output the network's output
   * @param gradients by weight, and under {@code x} for the input
   * @param state the values of all that is not learned, afterwards
   */
  record Pass(Tensor output, Map<String, Tensor> gradients, Map<String, Tensor> state) {}

  static Pass train(Network network, RunSettings settings, Tensor x, Tensor target, long seed) {
    Node input = Node.input("x", x.shape().from(1), x.domain());
    Node wanted = Node.input("y", target.shape().from(1), target.domain());
    Trace trace = network.trace(input, Mode.TRAINING);
    Node errors = trace.output().minus(wanted).map("re(z)^2 + im(z)^2");
    Node loss = errors.sumAll().times(1.0 / errors.shape().size()).meanOverBatch();
    Map<String, Node> variables = new LinkedHashMap<>(Map.of("x", input));
    trace.parameters().forEach(weight -> variables.put(weight.key(), weight.node()));
    List<Node> outputs = new ArrayList<>(Gradients.of(loss, List.copyOf(variables.values())));
    outputs.add(trace.output());

    Executable executable =
        settings.compile(REGISTRY, new Graph(List.of(input, wanted), outputs, trace.updates()));
    network.load(executable, "");
    int samples = x.shape().get(0);
    List<Tensor.Builder> results = executable.newOutputs(samples);
    executable.run(new Batch(List.of(x, target), samples, row -> row, seed), results);

    Map<String, Tensor> gradients = new LinkedHashMap<>();
    variables.keySet().forEach(key -> gradients.put(key, results.get(gradients.size()).build()));
    Map<String, Tensor> state = new HashMap<>();
    trace.weights().keySet().stream()
        .filter(key -> !variables.containsKey(key) && executable.variables().contains(key))
        .forEach(key -> state.put(key, executable.get(key)));
    return new Pass(results.getLast().build(), gradients, state);
  }

  /** Compares all parts in order, so a complex tensor also matches its pairs of real numbers. */
  static void assertClose(String what, Tensor found, Tensor expected, double tolerance) {
    double[] numbers = found.toDoubles();
    double[] wanted = expected.toDoubles();
    assertThat(numbers).as(what).hasSameSizeAs(wanted);
    // Asserted as whole arrays, a failure would take quadratic time to describe.
    for (int at = 0; at < wanted.length; at++) {
      if (!(Math.abs(numbers[at] - wanted[at]) < tolerance)) {
        assertThat(numbers[at]).as("%s at %s", what, at).isCloseTo(wanted[at], within(tolerance));
      }
    }
  }
}
