package dev.argand.train;

import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.train.cluster.ShardState;
import dev.argand.train.data.Dataset;
import dev.argand.train.graph.Problem;

/** One part of a {@link Cluster}'s data, with what has been read and compiled for it so far. */
public final class Shard {
  final ShardState state;

  /**
   * A shard for one trainer's network and settings. The data may be empty.
   *
   * @param index its number, from 0, which gives it an order, a split and noise of its own
   */
  public Shard(Network network, RunSettings run, Dataset data, int index) {
    state = new ShardState(Problem.of(network, run), data, index);
  }
}
