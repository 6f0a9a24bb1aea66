package dev.argand.train.graph;

import dev.argand.core.Precision;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.Trace.Weight;
import dev.argand.nn.TracedLayer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Finds where a step first leaves the finite numbers, by running it again with probes. */
public final class Diagnosis {
  private static final String ADVICE = "; try a lower learning-rate, clip or standardize";

  private final Problem problem;
  private final CompiledGraph compiled;
  private final List<String> findings = new ArrayList<>();

  public Diagnosis(Problem problem) {
    this.problem = problem;
    this.compiled = problem.compile(Mode.TRAINING, problem.run(), this::probes);
  }

  /** The cause, if the loss or a gradient is not finite with these weights. */
  public Optional<String> of(Map<String, Tensor> weights, Iterable<Batch> batches) {
    compiled.set(weights);
    for (Batch batch : batches) {
      List<Tensor.Builder> outputs = compiled.run(batch);
      boolean finite = Double.isFinite(new RunningLoss().add(outputs));
      for (int probe = 0; probe < findings.size(); probe++) {
        String finding = findings.get(probe);
        if (outputs.get(2 + probe).get(0, 0) != 0 && finite == finding.contains("gradient")) {
          return Optional.of(finding);
        }
      }
      if (!finite) {
        return Optional.of("the loss is not finite, though every layer's output is");
      }
    }
    return Optional.empty();
  }

  /**
   * In order of blame: outputs from the first layer on, then gradients from the last layer back.
   */
  private Graph probes(LossGraph pass) {
    findings.clear();
    double largest =
        problem.run().precision() == Precision.SINGLE ? Float.MAX_VALUE : Double.MAX_VALUE;
    List<TracedLayer> layers = pass.trace().steps();
    List<Node> probes = new ArrayList<>();
    for (TracedLayer layer : layers) {
      probes.add(beyond(layer.output(), largest));
      findings.add(
          layer
              .undefinedValues()
              .orElse(layer + " is the first whose output is not finite" + ADVICE));
    }
    for (TracedLayer layer : layers) {
      probes.add(beyond(layer.output(), Math.sqrt(largest) / 1e3));
      findings.add(layer + " is the first whose output is large enough to overflow" + ADVICE);
    }
    List<Node> watched = new ArrayList<>(List.of(pass.trace().output()));
    List<String> owners = new ArrayList<>(List.of("the loss"));
    List<TracedLayer> backward = new ArrayList<>();
    addBackward(pass.trace().layers(), backward);
    for (TracedLayer layer : backward) {
      layer.weights().stream().filter(Weight::learned).map(Weight::node).forEach(watched::add);
      if (!layer.input().equals(pass.trace().input())) {
        watched.add(layer.input());
      }
      while (owners.size() < watched.size()) {
        owners.add(layer.toString());
      }
    }
    List<Node> distinct = watched.stream().distinct().toList();
    List<Node> gradients = pass.gradients(distinct);
    Map<Node, Node> byNode = new HashMap<>();
    for (int at = 0; at < distinct.size(); at++) {
      byNode.put(distinct.get(at), gradients.get(at));
    }
    for (int at = 0; at < watched.size(); at++) {
      probes.add(beyond(Objects.requireNonNull(byNode.get(watched.get(at))), largest));
      findings.add(owners.get(at) + " is the first whose gradient is not finite");
    }
    return pass.graph(probes, List.of());
  }

  private static void addBackward(List<TracedLayer> layers, List<TracedLayer> order) {
    for (TracedLayer layer : layers.reversed()) {
      layer.inner().reversed().forEach(inner -> addBackward(inner, order));
      order.add(layer);
    }
  }

  private static Node beyond(Node value, double limit) {
    return value.map("where(abs(z) <= " + limit + ", 0, 1)").sumAll().sumOverBatch();
  }
}
