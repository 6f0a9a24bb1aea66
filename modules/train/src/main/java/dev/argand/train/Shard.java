package dev.argand.train;

import dev.argand.core.plugin.Reach;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.train.cluster.ShardState;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import dev.argand.train.graph.Frames;
import dev.argand.train.graph.Problem;
import java.util.Optional;

/** One part of a {@link Cluster}'s data, with what has been read and compiled for it so far. */
public final class Shard {
  final ShardState state;

  /**
   * A shard for one trainer's network and settings. The data may be empty.
   *
   * @param index its number, from 0, which gives it an order, a split and noise of its own
   */
  public Shard(Network network, RunSettings run, Dataset data, int index) {
    this(network, run, data, Optional.empty(), index);
  }

  /** As the other, with held-out data in place of a split under {@code validation}. */
  public Shard(
      Network network, RunSettings run, Dataset data, Optional<Dataset> heldOut, int index) {
    state = new ShardState(Problem.of(network, run), data, heldOut, index);
  }

  /**
   * The neighbours that an {@linkplain Examples.Excerpt excerpt} of a recording needs. If they have
   * no limit, each recording must be whole on one shard.
   */
  public static Reach neighbours(Network network) {
    Problem problem = Problem.of(network, RunSettings.defaults());
    Frames frames = Frames.of(problem);
    return frames.takesExcerpts(problem) ? frames.reach() : Reach.ALL;
  }
}
