package dev.argand.train;

import dev.argand.train.cluster.Shards;
import java.io.Serializable;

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
}
