package dev.argand.train.cluster;

import java.io.Serializable;

/** Carries work to every shard, and merges the results. */
public interface Shards {
  /** {@code numbers} is the rough size of a result. */
  <R extends Serializable> R run(Work<R> work, Merge<R> merge, long numbers);

  /** What one shard computes. */
  interface Work<R> extends Serializable {
    R on(ShardState shard);
  }

  /** The result for the shards of both; the first may be used up. */
  interface Merge<R> extends Serializable {
    R of(R first, R second);
  }
}
