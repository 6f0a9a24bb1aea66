package dev.argand.testkit;

import dev.argand.compiler.Gradients;
import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Backend;
import dev.argand.core.backend.Executable;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.nn.Network;
import dev.argand.nn.Trace;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.Trace.Weight;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A network compiled to give its output together with its gradients. Not for several threads. */
public final class Probe {
  /** The key of the input's gradient; all others are the keys of weights. */
  public static final String INPUT = "input";

  private final Trace trace;
  private final Executable executable;

  /**
   * One run.
   *
   * @param output [samples, *shape]
   * @param gradients ∂L/∂Re + i ∂L/∂Im by key, for L = Σ Re(conj(cotangent) · output)
   */
  public record Result(Tensor output, Map<String, Tensor> gradients) {
    /** The gradient of the input. */
    public Tensor inputGradient() {
      return Objects.requireNonNull(gradients.get(INPUT));
    }
  }

  /** Compiles the network for its declared input. Noise is the same in every run. */
  public Probe(Network network, Mode mode, Backend backend, Precision precision) {
    Node input = network.trace().input();
    trace = network.trace(input, mode);
    Node output = trace.output();
    Node cotangent = Node.input("cotangent", output.shape(), output.domain());
    List<Node> variables = new ArrayList<>(List.of(input));
    trace.parameters().forEach(weight -> variables.add(weight.node()));
    List<Node> outputs = new ArrayList<>(List.of(output));
    outputs.addAll(Gradients.pullback(output, cotangent, variables));
    executable = backend.compile(new Graph(List.of(input, cotangent), outputs), precision, 1);
    network.load(executable, "");
  }

  /** Runs a batch; the cotangent has the output's shape. */
  public Result run(Tensor input, Tensor cotangent) {
    List<Tensor> results = executable.run(input, cotangent);
    Map<String, Tensor> gradients = new LinkedHashMap<>(Map.of(INPUT, results.get(1)));
    for (Weight weight : trace.parameters()) {
      gradients.put(weight.key(), results.get(gradients.size() + 1));
    }
    return new Result(results.getFirst(), Collections.unmodifiableMap(gradients));
  }

  /** Runs a batch for L = the sum of the output's real parts. */
  public Result run(Tensor input) {
    return run(
        input, Tensor.generateReal(trace.output().shape().prepend(input.shape().get(0)), _ -> 1));
  }

  void set(String key, Tensor weight) {
    if (executable.variables().contains(key)) {
      executable.set(key, weight);
    }
  }
}
