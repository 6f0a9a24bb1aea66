package dev.argand.train.loader;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.Chunks.Range;
import dev.argand.nn.internal.NamedArrays;
import dev.argand.train.data.Data;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import dev.argand.train.data.internal.Block;
import dev.argand.train.data.internal.BlockReader;
import dev.argand.train.data.internal.Corpus;
import dev.argand.train.graph.Problem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Turns examples into checked blocks for one network and loss. */
public final class ExampleReader {
  private final Network network;
  private final BlockReader blocks;
  private final boolean packsTargets;
  private final Map<String, Head> heads = new LinkedHashMap<>();
  private final Map<String, List<String>> classes = new LinkedHashMap<>();

  /** How the target of one output is read. */
  private record Head(BlockReader blocks, Optional<Labels> labels) {}

  /** A network that knows no classes yet takes them from the data set. */
  public ExampleReader(Problem problem, Dataset data) {
    this(problem, data, Optional.empty());
  }

  /** As {@link #ExampleReader(Problem, Dataset)}, where held-out data may have more classes. */
  ExampleReader(Problem problem, Dataset data, Optional<Dataset> held) {
    this(problem);
    Map<String, Labels.Seen> seen = survey(data);
    try {
      seen = merge(seen, held.map(this::survey).orElse(Map.of()));
    } catch (ArgandException fault) {
      throw fault.at("validation data");
    }
    learnClasses(seen);
  }

  /** For the labels that were seen, by output. */
  public ExampleReader(Problem problem, Map<String, Labels.Seen> seen) {
    this(problem);
    learnClasses(seen);
  }

  private ExampleReader(Problem problem) {
    network = problem.scored();
    blocks = new BlockReader(network, problem.loss().target());
    packsTargets = problem.settings().weighted().isPresent();
    problem
        .settingsByOutput()
        .forEach((name, settings) -> {
          Network alone = problem.network().withOutputs(name);
          Optional<Labels> labels =
              settings.classifies() ? Optional.of(new Labels(alone, settings)) : Optional.empty();
          heads.put(
              name, new Head(new BlockReader(alone, settings.loss().plugin().target()), labels));
        });
  }

  private void learnClasses(Map<String, Labels.Seen> seen) {
    heads.forEach((name, head) ->
        head.labels.ifPresent(labels ->
            classes.put(name, labels.classes(seen.getOrDefault(name, Labels.Seen.NOTHING)))));
  }

  /** The labels in the data, for each output whose classes have yet to be learned from them. */
  public static Map<String, Labels.Seen> survey(Problem problem, Dataset data) {
    return new ExampleReader(problem).survey(data);
  }

  private Map<String, Labels.Seen> survey(Dataset data) {
    Map<String, Labels> open = new LinkedHashMap<>();
    heads.forEach((name, head) ->
        head.labels
            .filter(labels -> labels.known().isEmpty())
            .ifPresent(labels -> open.put(name, labels)));
    Map<String, Labels.Seen> seen = new HashMap<>();
    for (int part = 0; part < data.parts() && !open.isEmpty(); part++) {
      Examples examples = data.load(part);
      Map<String, Data> targets = targets(blocks.input(examples), examples);
      open.forEach((name, labels) -> {
        Data target = Objects.requireNonNull(targets.get(name));
        seen.merge(name, labels.observe(target.values(), target.names()), Labels.Seen::plus);
      });
    }
    return seen;
  }

  /** Two surveys as one. */
  @SuppressWarnings("NonApiType") // What a shard answers must be Serializable.
  public static HashMap<String, Labels.Seen> merge(
      Map<String, Labels.Seen> first, Map<String, Labels.Seen> second) {
    HashMap<String, Labels.Seen> both = new HashMap<>(first);
    second.forEach((name, seen) -> both.merge(name, seen, Labels.Seen::plus));
    return both;
  }

  /** The classes of each output whose targets are labels. */
  public Map<String, List<String>> classes() {
    return Collections.unmodifiableMap(classes);
  }

  /** Each output's target with all its axes, and its labels as they were written. */
  private Map<String, Data> targets(BlockReader.Input input, Examples examples) {
    Map<String, Data> targets = new LinkedHashMap<>();
    NamedArrays.match("target", List.copyOf(heads.keySet()), examples.targets())
        .forEach((name, given) -> {
          try {
            targets.put(
                name,
                new Data(
                    Objects.requireNonNull(heads.get(name)).blocks.read(input, given).target(),
                    given.names()));
          } catch (ArgandException fault) {
            throw heads.size() == 1 ? fault : fault.at(name);
          }
        });
    return targets;
  }

  Block read(Examples examples) {
    BlockReader.Input input = blocks.input(examples);
    Map<String, Tensor> encoded = new LinkedHashMap<>();
    targets(input, examples)
        .forEach((name, target) ->
            encoded.put(
                name,
                Objects.requireNonNull(heads.get(name))
                    .labels
                    .map(labels ->
                        labels.encode(
                            target.values(), target.names(), classes.getOrDefault(name, List.of())))
                    .orElse(target.values())));
    Tensor target =
        packsTargets ? packed(encoded, input) : Iterables.getOnlyElement(encoded.values());
    return new Block(input.batch(), target, input.isRecording());
  }

  /**
   * The targets in the form of the predictions. Those of a recording may come in pieces of their
   * own length.
   */
  private Tensor packed(Map<String, Tensor> targets, BlockReader.Input input) {
    if (!input.isRecording() || targets.isEmpty()) {
      return network.outputBundle().packBatches(targets, blocks.predicted(input));
    }
    Map<String, Integer> lengths = Maps.transformValues(targets, target -> target.shape().get(2));
    if (Set.copyOf(lengths.values()).size() > 1) {
      throw new ArgandException(
          "the targets must be equally long, but have " + lengths + " instants");
    }
    Bundle outputs = network.outputBundle();
    return outputs.packBatches(
        targets, Shape.of(1, outputs.channels(), lengths.values().iterator().next()));
  }

  /** The places in a data set of its corpus's samples, where those of each shape come together. */
  public List<Range> sampleOrder(Dataset data) {
    Map<List<Shape>, List<Range>> byShape = new LinkedHashMap<>();
    long first = 0;
    for (int part = 0; part < data.parts(); part++) {
      Block block = read(data.load(part));
      Range places = new Range(first, first + block.input().shape().get(0));
      byShape.computeIfAbsent(block.sampleShapes(), _ -> new ArrayList<>()).add(places);
      first = places.to();
    }
    return byShape.values().stream().flatMap(List::stream).toList();
  }

  /** Reads, checks and joins a data set's parts. */
  public Corpus read(Dataset data, Corpus.Use use) {
    return Corpus.read(network, data, this::read, use);
  }
}
