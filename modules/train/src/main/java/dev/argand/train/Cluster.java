package dev.argand.train;

import dev.argand.core.plugin.Reach;
import dev.argand.nn.Network;
import dev.argand.nn.RunSettings;
import dev.argand.train.cluster.ShardState;
import dev.argand.train.cluster.Shards;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import dev.argand.train.graph.Frames;
import dev.argand.train.graph.Problem;
import java.io.Serializable;
import java.util.Optional;

/**
 * Training data in {@linkplain Shard shards}, on any number of machines. It only carries jobs to
 * the shards and their results back; the trainer decides what they compute.
 */
public interface Cluster {
  /** Runs a job on each shard and merges the results, always in the same order and grouping. */
  <R extends Serializable> R run(Job<R> job);

  /**
   * Work for every shard. It carries all the state that it needs, so a lost shard can be made again
   * and gives the same bits.
   *
   * @param <R> the result, whose size does not grow with the data
   */
  final class Job<R extends Serializable> implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Shards.Work<R> work;
    private final Shards.Merge<R> merge;
    private final long numbers;

    Job(Shards.Work<R> work, Shards.Merge<R> merge, long numbers) {
      this.work = work;
      this.merge = merge;
      this.numbers = numbers;
    }

    /** One shard's result. Jobs on the same shard wait for each other. */
    public R on(Shard shard) {
      synchronized (shard) {
        return work.on(shard.state);
      }
    }

    /** The result for the shards of both; {@code first} may be used up. */
    public R merge(R first, R second) {
      return merge.of(first, second);
    }

    /** The rough size of a result. */
    public long resultBytes() {
      return numbers * Double.BYTES;
    }
  }

  /** One part of a {@link Cluster}'s data, with what has been read and compiled for it so far. */
  final class Shard {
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
     * The neighbours that an {@linkplain Examples.Excerpt excerpt} of a recording needs. If they
     * have no limit, each recording must be whole on one shard.
     */
    public static Reach neighbours(Network network) {
      Problem problem = Problem.of(network, RunSettings.defaults());
      Frames frames = Frames.of(problem);
      return frames.takesExcerpts(problem) ? frames.reach() : Reach.ALL;
    }
  }
}
