package dev.argand.train;

import dev.argand.core.ArgandException;
import dev.argand.nn.Network;
import dev.argand.nn.Scales;
import dev.argand.train.data.Dataset;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** The data, read and split, and the network with the classes, scales and peaks that they give. */
record Preparation(Task task, Feed training, Optional<Feed> validation) {
  static Preparation of(Task given, Dataset data, Optional<Dataset> held) {
    ExampleReader reader = new ExampleReader(given.network(), given.options(), data);
    double fraction = held.isPresent() ? 0 : given.options().get(Keys.VALIDATION);
    Split split = new Split(fraction, given.seed(), given.reach().period(), data.parts() > 1);
    boolean classes = given.loss().takesLabels();
    IntFunction<Block> parts = part -> reader.read(data.load(part));
    Feed training =
        feed("training", given, data, part -> split.side(parts.apply(part), part, classes, false));
    Optional<Feed> validation =
        fraction > 0
            ? Optional.of(
                feed(
                    "validation",
                    given,
                    data,
                    part -> split.side(parts.apply(part), part, classes, true)))
            : held.map(own -> feed("validation", given, own, part -> reader.read(own.load(part))));
    Network network = measured(given, training).withClasses(reader.classes());
    Network limited = given.through().map(next -> next.limited(network)).orElse(network);
    return new Preparation(given.with(limited), training, validation);
  }

  private static Feed feed(String name, Task task, Dataset data, IntFunction<Block> parts) {
    try {
      return new Feed(name, data.parts(), parts, task.framing(), task.seed());
    } catch (ArgandException fault) {
      throw name.equals("training") ? fault : fault.at(name + " data");
    }
  }

  /** A network that has scales keeps them, since its weights were learned in those units. */
  private static Network measured(Task task, Feed feed) {
    Network network = task.network();
    boolean classes = task.loss().takesLabels();
    if (task.options().get(Keys.STANDARDIZE) && network.inputScales().equals(Scales.NONE)) {
      network =
          network.withScales(feed.inputs.scales(), classes ? Scales.NONE : feed.targets.scales());
    }
    return classes
        ? network
        : network.withNotes(
            new TreeMap<>(
                Map.of(
                    Predistortion.INPUT_PEAK, Double.toString(feed.inputs.peak()),
                    Predistortion.TARGET_PEAK, Double.toString(feed.targets.peak()))));
  }
}
