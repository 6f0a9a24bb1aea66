package dev.argand.train.graph;

import dev.argand.compiler.Gradients;
import dev.argand.core.Domain;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Loss;
import dev.argand.core.plugin.Options;
import dev.argand.nn.Network;
import dev.argand.nn.Scales;
import dev.argand.nn.Trace;
import dev.argand.nn.Trace.Mode;
import dev.argand.train.settings.Augmentation;
import dev.argand.train.settings.Keys;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The graph from the data to the loss, for one shape of sample. Every optimiser and every check
 * builds on it.
 *
 * @param inputs the input, the target and, for a frame of a recording, its mask
 * @param sample what the loss sees, in the units of the layers
 * @param inUserUnits what the metrics see
 */
public record LossGraph(
    List<Node> inputs, Trace trace, Loss.Sample sample, Loss.Sample inUserUnits, Loss.Terms terms) {
  static LossGraph of(Problem problem, List<Tensor> data, Mode mode) {
    Network network = problem.scored();
    boolean classifies = problem.settings().classifies();
    Node input = input("input", data.get(0), network.model().input().domain());
    Node target = input("target", data.get(1), network.trace().output().domain());
    Optional<Node> mask =
        data.size() > 2 ? Optional.of(input("mask", data.get(2), Domain.REAL)) : Optional.empty();

    Augmentation.Pair pair = new Augmentation.Pair(input, target);
    if (mode == Mode.TRAINING) {
      for (Augmentation each : problem.settings().get(Keys.AUGMENT).stream().distinct().toList()) {
        pair = each.apply(pair, mask.isPresent());
      }
    }
    Trace trace = network.trace(network.toLayerInput(pair.input()), mode);
    Node output = network.toUserOutput(trace.output());
    Options options = problem.settings().loss().options();
    Loss.Sample user = new Loss.Sample(options, pair.input(), output, pair.target(), mask);
    user = user.withPrediction(problem.loss().compared(user));

    Scales scales = classifies ? Scales.NONE : network.outputScales();
    boolean isOnlyScaled =
        !classifies && network.outputLimit().isEmpty() && user.prediction().equals(output);
    Node prediction = isOnlyScaled ? trace.output() : scales.divide(user.prediction());
    Loss.Sample sample =
        new Loss.Sample(options, trace.input(), prediction, scales.divide(pair.target()), mask);
    List<Node> inputs = Stream.concat(Stream.of(input, target), mask.stream()).toList();
    return new LossGraph(inputs, trace, sample, user, terms(problem.loss(), sample));
  }

  private static Node input(String name, Tensor samples, Domain domain) {
    return Node.input(name, samples.shape().from(1), domain);
  }

  /** A loss's terms, checked. */
  public static Loss.Terms terms(Loss loss, Loss.Sample sample) {
    Loss.Terms terms = PluginCalls.of(loss, () -> loss.terms(sample));
    return new Loss.Terms(
        PluginCalls.realScalar(loss, terms.sum()), PluginCalls.realScalar(loss, terms.weight()));
  }

  /**
   * The batch's sum and weight of the loss, which a {@link RunningLoss} reads, then more values.
   */
  public Graph graph(List<Node> more, List<Graph.Update> updates) {
    List<Node> outputs =
        new ArrayList<>(List.of(terms.sum().sumOverBatch(), terms.weight().sumOverBatch()));
    outputs.addAll(more);
    return new Graph(inputs, outputs, updates);
  }

  /** One over the batch's weight; a batch with no weight teaches nothing. */
  public Node scale() {
    return terms.weight().sumOverBatch().map("where(z > 0, 1 / z, 0)");
  }

  /** The gradients of the batch's sum, which {@link #scale} turns into those of its loss. */
  public List<Node> gradients(Collection<Node> variables) {
    return Gradients.of(terms.sum(), List.copyOf(variables));
  }
}
