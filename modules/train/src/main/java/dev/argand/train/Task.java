package dev.argand.train;

import dev.argand.compiler.Gradients;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.graph.Graph;
import dev.argand.core.graph.Node;
import dev.argand.core.internal.Suggestions;
import dev.argand.core.plugin.Options;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.nn.Trace;
import dev.argand.nn.Trace.Mode;
import dev.argand.nn.Trace.Weight;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A network with its loss: the graph that every optimiser and every check builds on. */
record Task(Network network, Options options, RunSettings run, Optional<Predistortion> through) {
  private static final String FROZEN_NETWORK = "through/";

  /** The graph from the data to the loss, for one shape of sample. */
  record Pass(List<Node> inputs, Trace trace, Node error, Optional<Node> mask, Loss.Terms terms) {
    /** The batch's numerator and denominator of the loss, then the given values. */
    Graph graph(List<Node> more, List<Graph.Update> updates) {
      List<Node> outputs =
          new ArrayList<>(List.of(terms.sum().sumOverBatch(), terms.share().sumOverBatch()));
      outputs.addAll(more);
      return new Graph(inputs, outputs, updates);
    }

    /** One over the batch's denominator. */
    Node scale() {
      return terms.share().sumOverBatch().map("where(z > 0, 1 / z, 0)");
    }

    /** The gradients of the numerator. */
    List<Node> gradients(Collection<Node> variables) {
      return Gradients.of(terms.sum(), List.copyOf(variables));
    }
  }

  Task with(Network other) {
    return new Task(other, options, run, through);
  }

  Loss loss() {
    return new Loss(options);
  }

  long seed() {
    return options.get(Keys.SEED);
  }

  Reach reach() {
    if (network.reach().size() != 1) {
      return Reach.POINT;
    }
    return through.map(chain -> chain.reach(network)).orElse(network.reach().getFirst());
  }

  Framing framing() {
    Shape shape = network.model().input().shape();
    return new Framing(shape.get(shape.rank() - 1), reach(), options.find(Keys.SEGMENT));
  }

  Pass pass(List<Tensor> data, Mode mode) {
    Domain domain = loss().takesLabels() ? Domain.REAL : network.trace().output().domain();
    Node input = Node.input("input", data.get(0).shape().from(1), network.model().input().domain());
    Node target = Node.input("target", data.get(1).shape().from(1), domain);
    List<Node> inputs = new ArrayList<>(List.of(input, target));
    Optional<Node> mask = Optional.empty();
    if (data.size() > 2) {
      mask = Optional.of(Node.input("mask", data.get(2).shape().from(1), Domain.REAL));
      inputs.add(mask.get());
    }
    Augmentation.Pair pair = new Augmentation.Pair(input, target);
    if (mode == Mode.TRAINING) {
      for (Augmentation each : options.get(Keys.AUGMENT).stream().distinct().toList()) {
        pair = each.apply(pair, mask.isPresent());
      }
    }
    Trace trace = network.trace(network.inputScales().divide(pair.input()), mode);
    Node prediction = trace.output();
    if (through.isPresent()) {
      Node drive = network.toUserOutput(prediction);
      prediction = network.outputScales().divide(through.get().normalized(drive, FROZEN_NETWORK));
    }
    Node wanted = pair.target();
    if (loss().takesLabels()) {
      prediction = network.outputScales().multiply(prediction);
    } else {
      wanted = network.outputScales().divide(wanted);
    }
    return new Pass(
        inputs, trace, prediction.minus(wanted), mask, loss().terms(prediction, wanted, mask));
  }

  /** A program that starts with this network's weights. */
  Program program(Mode mode, RunSettings settings, Function<Pass, Graph> build) {
    Map<String, Tensor> values = new LinkedHashMap<>(network.weights());
    through.ifPresent(
        next -> next.amplifier().weights().forEach((k, v) -> values.put(FROZEN_NETWORK + k, v)));
    return new Program(
        data -> settings.compile(network.registry(), build.apply(pass(data, mode))), values);
  }

  /** The variables that training changes, by key. */
  Map<String, Node> learned() {
    List<String> keys = List.copyOf(network.weights().keySet());
    for (String frozen : options.get(Keys.FREEZE)) {
      if (keys.stream().noneMatch(key -> isWithin(key, frozen))) {
        throw Suggestions.unknown("weight or layer with weights", frozen, keys).at("freeze");
      }
    }
    Map<String, Node> learned = learned(network.trace());
    if (learned.isEmpty()) {
      throw new ArgandException("the model has no weights to train");
    }
    return learned;
  }

  Map<String, Node> learned(Trace trace) {
    Map<String, Node> learned = new LinkedHashMap<>();
    for (Weight weight : trace.parameters()) {
      if (!isFrozen(weight.key())) {
        learned.put(weight.key(), weight.node());
      }
    }
    return learned;
  }

  boolean isFrozen(String key) {
    return options.get(Keys.FREEZE).stream().anyMatch(frozen -> isWithin(key, frozen));
  }

  private static boolean isWithin(String key, String path) {
    return key.equals(path) || key.startsWith(path + ".");
  }
}
