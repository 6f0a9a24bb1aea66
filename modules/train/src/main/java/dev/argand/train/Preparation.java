package dev.argand.train;

import dev.argand.core.ArgandException;
import dev.argand.nn.Network;
import dev.argand.nn.Scales;
import dev.argand.train.data.Dataset;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/** The data, read and split, and the network with the classes, scales and peaks that they give. */
record Preparation(Task task, Feed training, Optional<Feed> validation) {
  static Preparation of(Task given, Dataset data, Optional<Dataset> held) {
    ExampleReader reader = new ExampleReader(given.network(), given.options(), data);
    Preparation read = read(given, reader, data, held, data.parts() > 1);
    requireRows("training", read.training.rows());
    read.validation.ifPresent(feed -> requireRows("validation", feed.rows()));
    Task task = measured(given, reader.classes(), read.training.inputs, read.training.targets);
    return new Preparation(task, read.training, read.validation);
  }

  /** Reads and splits the data, which may be empty, and leaves the task as it is. */
  static Preparation read(
      Task task, ExampleReader reader, Dataset data, Optional<Dataset> held, boolean manyParts) {
    double fraction = held.isPresent() ? 0 : task.options().get(Keys.VALIDATION);
    Split split = new Split(fraction, task.seed(), task.reach().period(), manyParts);
    boolean classes = task.loss().takesLabels();
    IntFunction<Block> parts = part -> reader.read(data.load(part));
    Feed training = feed(task, data, part -> split.side(parts.apply(part), part, classes, false));
    try {
      Optional<Feed> validation =
          fraction > 0
              ? Optional.of(
                  feed(task, data, part -> split.side(parts.apply(part), part, classes, true)))
              : held.map(own -> feed(task, own, part -> reader.read(own.load(part))));
      return new Preparation(task, training, validation);
    } catch (ArgandException fault) {
      throw fault.at("validation data");
    }
  }

  private static Feed feed(Task task, Dataset data, IntFunction<Block> parts) {
    return new Feed(data.parts(), parts, task.framing(), task.seed());
  }

  static void requireRows(String name, long rows) {
    if (rows == 0) {
      throw new ArgandException("there is nothing in the " + name + " data");
    }
  }

  /** A network that has scales keeps them, since its weights were learned in those units. */
  static Task measured(Task task, List<String> classes, Levels inputs, Levels targets) {
    Network network = task.network().withClasses(classes);
    boolean classifies = task.loss().takesLabels();
    if (task.options().get(Keys.STANDARDIZE) && network.inputScales().equals(Scales.NONE)) {
      network = network.withScales(inputs.scales(), classifies ? Scales.NONE : targets.scales());
    }
    Network noted = classifies ? network : network.withPeaks(inputs.peak(), targets.peak());
    return task.with(task.through().map(next -> next.limited(noted)).orElse(noted));
  }

  Course course() {
    Descent descent =
        Settings.of(task.network().model())
            .minimizer()
            .<Descent>map(minimizer -> {
              DataObjective loss = new DataObjective(task, training);
              return new FullBatchDescent(task, minimizer, loss, loss::diagnose);
            })
            .orElseGet(() -> new MiniBatchDescent(task, training));
    return new Course(
        task,
        descent,
        validation
            .map(feed -> new DataObjective(task, feed))
            .map(held -> weights -> held.tally(weights).loss()),
        training.description(),
        List.of(
            training.inputs,
            training.targets,
            training.pools(),
            validation.map(feed -> feed.inputs + " " + feed.targets)));
  }
}
