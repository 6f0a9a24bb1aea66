package dev.argand.train.loader;

import dev.argand.core.Tensor;
import dev.argand.nn.Network;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import dev.argand.train.data.internal.Block;
import dev.argand.train.data.internal.BlockReader;
import dev.argand.train.data.internal.Corpus;
import dev.argand.train.graph.Problem;
import java.util.List;
import java.util.Optional;

/** Turns examples into checked blocks for one network and loss. */
public final class ExampleReader {
  private final Network network;
  private final BlockReader blocks;
  private final Optional<Labels> labels;
  private final List<String> classes;

  /** A network that knows no classes yet takes them from the data set. */
  public ExampleReader(Problem problem, Dataset data) {
    this(problem, survey(problem, data));
  }

  public ExampleReader(Problem problem, Labels.Seen seen) {
    blocks = new BlockReader(problem.network(), problem.loss().target());
    network = problem.network();
    labels = labels(problem);
    classes = labels.map(each -> each.classes(seen)).orElse(List.of());
  }

  private static Optional<Labels> labels(Problem problem) {
    return problem.settings().classifies() ? Optional.of(new Labels(problem)) : Optional.empty();
  }

  /** The labels in the data, if the classes have yet to be learned from them. */
  public static Labels.Seen survey(Problem problem, Dataset data) {
    Optional<Labels> labels = labels(problem).filter(each -> each.known().isEmpty());
    BlockReader blocks = new BlockReader(problem.network(), problem.loss().target());
    Labels.Seen seen = Labels.Seen.NOTHING;
    for (int part = 0; part < data.parts() && labels.isPresent(); part++) {
      Examples examples = data.load(part);
      seen =
          seen.plus(
              labels.get().observe(blocks.read(examples).target(), examples.target().names()));
    }
    return seen;
  }

  public List<String> classes() {
    return classes;
  }

  private Block read(Examples examples) {
    Block block = blocks.read(examples);
    Tensor target =
        labels
            .map(each -> each.encode(block.target(), examples.target().names(), classes))
            .orElse(block.target());
    return block.withTarget(target);
  }

  /** Reads, checks and joins a data set's parts. */
  public Corpus read(Dataset data, Corpus.Use use) {
    return Corpus.read(network, data, this::read, use);
  }
}
