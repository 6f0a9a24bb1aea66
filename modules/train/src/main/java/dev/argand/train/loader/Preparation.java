package dev.argand.train.loader;

import dev.argand.core.ArgandException;
import dev.argand.nn.Network;
import dev.argand.nn.Scales;
import dev.argand.train.data.Dataset;
import dev.argand.train.graph.Problem;
import dev.argand.train.settings.Keys;
import java.util.List;
import java.util.Optional;

/** The data, read and split, and the network with the classes, scales and peaks that they give. */
public record Preparation(Problem problem, DataLoader training, Optional<DataLoader> validation) {
  public static Preparation of(Problem given, Dataset data, Optional<Dataset> held) {
    ExampleReader reader = new ExampleReader(given, data);
    Preparation read = read(given, reader, data, held, data.parts() > 1);
    requireRows("training", read.training.rows());
    read.validation.ifPresent(loader -> requireRows("validation", loader.rows()));
    Problem problem =
        measured(given, reader.classes(), read.training.inputs, read.training.targets);
    return new Preparation(problem, read.training, read.validation);
  }

  /** Reads and splits the data, which may be empty, and leaves the problem as it is. */
  public static Preparation read(
      Problem problem,
      ExampleReader reader,
      Dataset data,
      Optional<Dataset> held,
      boolean manyParts) {
    double fraction = held.isPresent() ? 0 : problem.settings().get(Keys.VALIDATION);
    Split split = new Split(fraction, problem.seed(), problem.reach().period(), manyParts);
    boolean classes = problem.settings().classifies();
    List<Block> parts = reader.read(data);
    List<Block> kept =
        Block.onDemand(parts.size(), part -> split.side(parts.get(part), part, classes, false));
    List<Block> heldOut =
        Block.onDemand(parts.size(), part -> split.side(parts.get(part), part, classes, true));
    DataLoader training = new DataLoader(kept, problem);
    try {
      Optional<List<Block>> validation =
          fraction > 0 ? Optional.of(heldOut) : held.map(reader::read);
      return new Preparation(
          problem, training, validation.map(blocks -> new DataLoader(blocks, problem)));
    } catch (ArgandException fault) {
      throw fault.at("validation data");
    }
  }

  public static void requireRows(String name, long rows) {
    if (rows == 0) {
      throw new ArgandException("there is nothing in the " + name + " data");
    }
  }

  /** A side that has scales keeps them, since the weights were learned in those units. */
  public static Problem measured(
      Problem problem, List<String> classes, Levels inputs, Levels targets) {
    Network network = problem.network().withClasses(classes);
    boolean classifies = problem.settings().classifies();
    if (problem.settings().get(Keys.STANDARDIZE)) {
      network =
          network.withScales(
              kept(network.inputScales(), inputs),
              classifies ? network.outputScales() : kept(network.outputScales(), targets));
    }
    return problem.with(classifies ? network : network.withPeaks(inputs.peak(), targets.peak()));
  }

  private static Scales kept(Scales own, Levels measured) {
    return own.equals(Scales.NONE) ? measured.scales() : own;
  }
}
