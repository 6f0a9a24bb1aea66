package dev.argand.train.loader;

import dev.argand.core.ArgandException;
import dev.argand.core.Tensor;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import dev.argand.train.graph.Problem;
import java.util.List;
import java.util.Optional;

/** Turns examples into checked blocks for one network and loss. */
public final class ExampleReader {
  private final Targets targets;
  private final Optional<Labels> labels;
  private final List<String> classes;

  /** A network that knows no classes yet takes them from the data set. */
  public ExampleReader(Problem problem, Dataset data) {
    this(problem, survey(problem, data));
  }

  public ExampleReader(Problem problem, Labels.Seen seen) {
    targets = new Targets(problem.network(), problem.loss().target());
    labels = labels(problem);
    classes = labels.map(each -> each.classes(seen)).orElse(List.of());
  }

  private static Optional<Labels> labels(Problem problem) {
    return problem.settings().classifies() ? Optional.of(new Labels(problem)) : Optional.empty();
  }

  /** The labels in the data, if the classes have yet to be learned from them. */
  public static Labels.Seen survey(Problem problem, Dataset data) {
    Optional<Labels> labels = labels(problem).filter(each -> each.known().isEmpty());
    Targets targets = new Targets(problem.network(), problem.loss().target());
    Labels.Seen seen = Labels.Seen.NOTHING;
    for (int part = 0; part < data.parts() && labels.isPresent(); part++) {
      Examples examples = data.load(part);
      seen =
          seen.plus(
              labels.get().observe(targets.read(examples).target(), examples.target().names()));
    }
    return seen;
  }

  public List<String> classes() {
    return classes;
  }

  public Block read(Examples examples) {
    Block block = targets.read(examples);
    Tensor target =
        labels
            .map(each -> each.encode(block.target(), examples.target().names(), classes))
            .orElse(block.target());
    return new Block(block.input(), target, block.recording(), block.from(), block.to());
  }

  /** A data set's parts, read on demand. */
  public List<Block> read(Dataset data) {
    return Block.onDemand(data.parts(), part -> read(data.load(part)));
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
