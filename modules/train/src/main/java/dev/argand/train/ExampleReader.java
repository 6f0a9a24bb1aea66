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
    Loss loss = new Loss(options);
    targets = new Targets(network, loss);
    if (!loss.takesLabels()) {
      labels = Optional.empty();
      classes = List.of();
      return;
    }
    loss.checkLogits(network.trace().output());
    int outputs = network.trace().output().shape().get(0);
    Labels found = new Labels(loss, outputs, options.find(Keys.IGNORE_LABEL));
    for (int part = 0; part < data.parts() && network.classes().isEmpty(); part++) {
      Examples examples = data.load(part);
      found.observe(targets.read(examples).target(), examples.target().names());
    }
    labels = Optional.of(found);
    classes = network.classes().isEmpty() ? found.classes() : network.classes();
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
