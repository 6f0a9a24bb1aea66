package dev.argand.train.loader;

import com.google.common.collect.Maps;
import dev.argand.core.ArgandException;
import dev.argand.core.graph.Node;
import dev.argand.core.plugin.Reach;
import dev.argand.nn.Network;
import dev.argand.nn.Scales;
import dev.argand.nn.Trace;
import dev.argand.nn.internal.Bundle;
import dev.argand.nn.internal.Rearrangements;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Dataset.Align;
import dev.argand.train.data.internal.Corpus;
import dev.argand.train.graph.Frames;
import dev.argand.train.graph.Problem;
import dev.argand.train.settings.Keys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The data, read and split, and the network with the classes, scales and peaks that they give. */
public record Preparation(Problem problem, DataLoader training, Optional<DataLoader> validation) {
  public static Preparation of(Problem given, Dataset data, Optional<Dataset> held) {
    ExampleReader reader = new ExampleReader(given, data, held);
    Preparation read = read(given, reader, data, held, false);
    requireRows("training", read.training.rows());
    read.validation.ifPresent(loader -> requireRows("validation", loader.rows()));
    Problem problem =
        measured(given, reader.classes(), read.training.inputs, read.training.targets);
    problem = problem.with(problem.network().withAligned(read.training.corpus().isAligned()));
    return new Preparation(problem, read.training, read.validation);
  }

  /** Reads and splits the data, which may be empty, and leaves the problem as it is. */
  public static Preparation read(
      Problem problem,
      ExampleReader reader,
      Dataset data,
      Optional<Dataset> held,
      boolean isShard) {
    Corpus all = reader.read(data, Corpus.Use.TRAINING);
    if (problem.settings().segment().isPresent() && !all.series().isEmpty() && !all.isRecorded()) {
      throw new ArgandException("segments are cut from a recording, but the data are samples");
    }
    Function<Corpus, DataLoader> toTrainOn =
        corpus -> new DataLoader(corpus, problem, FreshBatches.of(data, problem, reader));
    if (held.isEmpty() && problem.settings().get(Keys.VALIDATION) > 0) {
      Split split = new Split(all, problem, isShard);
      return new Preparation(
          problem,
          toTrainOn.apply(split.training()),
          Optional.of(new DataLoader(split.validation(), problem)));
    }
    DataLoader training = toTrainOn.apply(all);
    try {
      // Validation data are aligned as the training data are, unless they say otherwise.
      Optional<Corpus> validation =
          held.map(own -> own.align() == Align.CHECK ? own.aligning(data.align()) : own)
              .map(own -> reader.read(own, Corpus.Use.TRAINING));
      return new Preparation(
          problem, training, validation.map(own -> new DataLoader(own, problem)));
    } catch (ArgandException fault) {
      throw fault.at("validation data");
    }
  }

  /** Tells these data from others, by a pass over them. */
  public String digest() {
    return training.corpus().digest() + " " + validation.map(held -> held.corpus().digest());
  }

  public static void requireRows(String name, long rows) {
    if (rows == 0) {
      throw new ArgandException("there is nothing in the " + name + " data");
    }
  }

  /** A side that has scales keeps them, since the weights were learned in those units. */
  public static Problem measured(
      Problem problem, Map<String, List<String>> classes, Levels inputs, Levels targets) {
    Network network = problem.network().withClasses(classes).withSegment(wholeSegment(problem));
    Bundle given = network.inputBundle();
    Bundle scored = problem.scored().outputBundle();
    List<String> regressions = problem.regressions();
    if (problem.settings().get(Keys.STANDARDIZE)) {
      Scales input = scales(given, quantities(network.trace()), name -> inputs.of(given, name));
      Scales output =
          regressions.isEmpty()
              ? Scales.NONE
              : scales(network.outputBundle(), regressions, name -> targets.of(scored, name));
      network =
          network.withScales(
              kept(network.inputScales(), input), kept(network.outputScales(), output));
    }
    return problem.with(
        regressions.isEmpty()
            ? network
            : network.withPeaks(
                inputs.of(given, given.lead().name()).peak(),
                targets.of(scored, regressions.getFirst()).peak()));
  }

  /** The inputs other than those that hold indices, as an embedding's does. */
  private static List<String> quantities(Trace trace) {
    Set<Node> indices =
        Rearrangements.indices(
            Node.closure(List.of(trace.output())), trace.inputs()::containsValue);
    return List.copyOf(Maps.filterValues(trace.inputs(), in -> !indices.contains(in)).keySet());
  }

  /** The scales of some values of a bundle, and 1 for the others. */
  private static Scales scales(
      Bundle bundle, List<String> scaled, Function<String, Levels> levels) {
    List<Double> byChannel = new ArrayList<>();
    for (Bundle.Slot slot : bundle.slots()) {
      byChannel.addAll(
          scaled.contains(slot.name())
              ? levels.apply(slot.name()).scales().byChannel()
              : Collections.nCopies(slot.channels(), 1.0));
    }
    return new Scales(byChannel);
  }

  /** The segments on which a model that reads the whole signal is trained, or 0. */
  private static int wholeSegment(Problem problem) {
    Optional<Integer> segment = problem.settings().segment();
    if (segment.isEmpty() || problem.network().reach().size() != 1) {
      return 0;
    }
    Reach own = Frames.of(problem).own();
    boolean streams =
        own.isBounded() && (!own.wraps() || problem.network().reach().getFirst().isBounded());
    return streams ? 0 : own.wholeStrides(segment.get());
  }

  private static Scales kept(Scales own, Scales measured) {
    return own.equals(Scales.NONE) ? measured : own;
  }
}
