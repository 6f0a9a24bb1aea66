package dev.argand.train;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.core.plugin.Options;
import dev.argand.nn.Network;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import java.util.List;
import java.util.Optional;

/** Turns examples into checked blocks for one network and loss. */
final class ExampleReader {
  private final Targets targets;
  private final Optional<Labels> labels;
  private final List<String> classes;

  /** A network that knows no classes yet takes them from the data set. */
  ExampleReader(Network network, Options options, Dataset data) {
    this(network, options, survey(network, options, data));
  }

  ExampleReader(Network network, Options options, Labels.Seen seen) {
    targets = new Targets(network, new Loss(options));
    labels = labels(network, options);
    classes =
        labels
            .map(each -> network.classes().isEmpty() ? each.classes(seen) : network.classes())
            .orElse(List.of());
  }

  private static Optional<Labels> labels(Network network, Options options) {
    Loss loss = new Loss(options);
    if (!loss.takesLabels()) {
      return Optional.empty();
    }
    loss.checkLogits(network.trace().output());
    int outputs = network.trace().output().shape().get(0);
    return Optional.of(new Labels(loss, outputs, options.find(Keys.IGNORE_LABEL)));
  }

  /** The labels in the data, if the network has yet to learn its classes. */
  static Labels.Seen survey(Network network, Options options, Dataset data) {
    Optional<Labels> labels = labels(network, options).filter(_ -> network.classes().isEmpty());
    Targets targets = new Targets(network, new Loss(options));
    Labels.Seen seen = Labels.Seen.NOTHING;
    for (int part = 0; part < data.parts() && labels.isPresent(); part++) {
      Examples examples = data.load(part);
      seen =
          seen.plus(
              labels.get().observe(targets.read(examples).target(), examples.target().names()));
    }
    return seen;
  }

  List<String> classes() {
    return classes;
  }

  Block read(Examples examples) {
    Block block = targets.read(examples);
    Tensor target =
        labels
            .map(each -> each.encode(block.target(), examples.target().names(), classes))
            .orElse(block.target());
    return new Block(block.input(), target, block.recording(), block.from(), block.to());
  }

  static Block checkFinite(Block block) {
    checkFinite("input", block.input(), block.recording());
    checkFinite("target", block.target(), block.recording());
    return block;
  }

  private static void checkFinite(String what, Tensor values, boolean recording) {
    int at = values.firstNotFinite();
    if (at >= 0) {
      String place =
          recording
              ? "instant " + (at % values.shape().get(2) + 1)
              : "sample " + (at / values.shape().from(1).size() + 1);
      throw new ArgandException(place + " of the " + what + " is not a finite number");
    }
  }
}
