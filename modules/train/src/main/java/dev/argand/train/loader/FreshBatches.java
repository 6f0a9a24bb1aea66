package dev.argand.train.loader;

import dev.argand.core.ArgandException;
import dev.argand.core.backend.Batch;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.internal.Block;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.Seeds;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/**
 * The batches of a generated data set. Each depends on the seed and its step alone, so a run can
 * resume.
 */
record FreshBatches(Dataset.Generator generator, Problem problem, ExampleReader reader) {
  /** The batches, if the data are generated. */
  static Optional<FreshBatches> of(Dataset data, Problem problem, ExampleReader reader) {
    if (!(data instanceof Dataset.Generated generated)) {
      return Optional.empty();
    }
    if (problem.settings().isFullBatch()) {
      throw new ArgandException(
          "a full-batch optimiser needs the same data at every step, but these are generated anew; use adam, or generate them once");
    }
    return Optional.of(new FreshBatches(generated.generator(), problem, reader));
  }

  Batch get(long step) {
    SplittableRandom random = new SplittableRandom(Seeds.of(problem.seed(), Seeds.GENERATED, step));
    Block block = reader.read(generator.generate(random, problem.settings().batch()));
    return new Batch(
        List.of(block.input(), block.target()),
        block.input().shape().get(0),
        row -> row,
        Seeds.of(problem.seed(), Seeds.NOISE, step));
  }
}
