package dev.argand.spark;

import com.google.common.collect.Streams;
import dev.argand.core.ArgandException;
import dev.argand.nn.Predictor;
import dev.argand.train.Cluster;
import dev.argand.train.Cluster.Shard;
import dev.argand.train.data.Dataset;
import dev.argand.train.data.Examples;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Shards as cached partitions. Results are merged in a tree whose shape the shards' numbers fix;
 * Spark's own tree merges in the order of arrival, which would change the rounding.
 */
final class SparkCluster implements Cluster, AutoCloseable {
  private static final int MOST_BRANCHES = 16;
  private static final long BYTES_PER_MERGE = 1 << 27;

  private final Broadcast<BroadcastNetwork> sent;
  private final JavaRDD<Stored> shards;

  /**
   * With {@code holdsOut}, the parts say which are for validation; otherwise the trainer splits.
   */
  SparkCluster(JavaRDD<ShardPart> parts, boolean holdsOut, Broadcast<BroadcastNetwork> sent) {
    this.sent = sent;
    this.shards =
        parts
            .mapPartitionsWithIndex(
                (index, own) -> {
                  ShardPart[] ordered =
                      Streams.stream(own)
                          .sorted(Comparator.comparingLong(part -> part.number))
                          .toArray(ShardPart[]::new);
                  return List.of(new Stored(index, ordered, holdsOut)).iterator();
                },
                false)
            .persist(StorageLevel.MEMORY_AND_DISK());
  }

  @Override
  public <R extends Serializable> R run(Job<R> job) {
    Broadcast<BroadcastNetwork> network = sent;
    JavaPairRDD<Integer, byte[]> level =
        shards.mapToPair(
            stored -> new Tuple2<>(stored.index, encode(job.on(stored.shard(network)))));
    int branches = Math.clamp(BYTES_PER_MERGE / Math.max(1, job.resultBytes()), 2, MOST_BRANCHES);
    for (int count = shards.getNumPartitions(); count > branches; ) {
      count = Math.ceilDiv(count, branches);
      level =
          level
              .groupBy(result -> result._1() / branches, count)
              .mapValues(group -> encode(merge(job, group)));
    }
    List<Tuple2<Integer, byte[]>> last = level.collect();
    if (last.isEmpty()) {
      // Spark gives an empty table no partitions.
      throw new ArgandException("there is nothing in the training data");
    }
    return merge(job, last);
  }

  private static <R extends Serializable> R merge(
      Job<R> job, Iterable<Tuple2<Integer, byte[]>> results) {
    return Streams.stream(results)
        .sorted(Comparator.comparing(Tuple2::_1))
        .map(result -> SparkCluster.<R>decode(result._2()))
        .reduce(job::merge)
        .orElseThrow();
  }

  /** Results are records, which Kryo cannot read. */
  private static byte[] encode(Serializable result) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(result);
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
    return bytes.toByteArray();
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The same job encoded it.
  private static <R> R decode(byte[] bytes) {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return (R) in.readObject();
    } catch (IOException | ClassNotFoundException fault) {
      throw new IllegalStateException("a shard's result cannot be read", fault);
    }
  }

  @Override
  public void close() {
    shards.unpersist(false);
    sent.unpersist(false);
  }

  /** A shard's data. What was compiled for them lasts as long as Spark keeps them in memory. */
  private static final class Stored implements Serializable {
    private static final long serialVersionUID = 1L;

    private final int index;
    private final ShardPart[] parts;
    private final boolean holdsOut;
    private transient @Nullable Shard shard;

    Stored(int index, ShardPart[] parts, boolean holdsOut) {
      this.holdsOut = holdsOut;
      this.index = index;
      this.parts = parts;
    }

    synchronized Shard shard(Broadcast<BroadcastNetwork> sent) {
      if (shard == null) {
        Predictor predictor = sent.value().predictor();
        shard =
            new Shard(
                predictor.network(),
                predictor.settings(),
                side(false),
                holdsOut ? Optional.of(side(true)) : Optional.empty(),
                index);
      }
      return shard;
    }

    private Dataset side(boolean heldOut) {
      List<ShardPart> own = Arrays.stream(parts).filter(part -> part.isHeldOut == heldOut).toList();
      return new Dataset() {
        @Override
        public int parts() {
          return own.size();
        }

        @Override
        public Examples load(int part) {
          return own.get(part).examples();
        }
      };
    }
  }
}
