package dev.argand.train;

import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.train.data.Reading;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * A data set as pools of equally shaped samples or frames, of which one is in memory at a time. A
 * pool is the inputs of a graph: input, target and, for frames, a mask.
 */
final class Feed {
  private static final long POOL_BYTES = Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 10);

  final Levels inputs = new Levels();
  final Levels targets = new Levels();

  private final IntFunction<Block> parts;
  private final Framing framing;
  private final List<Pool> pools = new ArrayList<>();
  private final String description;
  private int loaded = -1;
  private List<Tensor> tensors = List.of();

  private static final class Pool {
    final List<Integer> parts = new ArrayList<>();
    int rows;
    long bytes;
  }

  private record Kind(Shape sample, boolean framed) {}

  /** Reads every part once, to check and measure it. */
  Feed(int count, IntFunction<Block> parts, Framing framing, long seed) {
    this.parts = parts;
    this.framing = framing;
    int[] order = new int[count];
    Seeds.shuffle(order, count, Seeds.of(seed, Seeds.POOLS, 0));
    Map<Kind, Pool> open = new HashMap<>();
    Reading example = null;
    long total = 0;
    for (int part : order) {
      Block block = parts.apply(part);
      if (block.count() == 0) {
        continue;
      }
      ExampleReader.checkFinite(block);
      inputs.add(block.input(), block);
      targets.add(block.target(), block);
      total += block.count();
      example = new Reading(block.input(), block.recording());
      tensors = rows(block);
      Kind kind = new Kind(tensors.getFirst().shape().from(1), block.recording());
      long bytes = tensors.stream().mapToLong(Feed::bytes).sum();
      Pool pool = open.get(kind);
      if (pool == null || pool.bytes + bytes > POOL_BYTES) {
        pool = new Pool();
        open.put(kind, pool);
        pools.add(pool);
      }
      pool.parts.add(part);
      pool.rows += tensors.getFirst().shape().get(0);
      pool.bytes += bytes;
    }

    loaded = count == 1 ? 0 : -1;
    description =
        example == null
            ? "nothing"
            : example.description(total)
                + (count > 1 ? ", in " + count + " parts" : "")
                + (example.recording() ? ", cut into " + rows() + " frame(s)" : "");
  }

  private static long bytes(Tensor values) {
    return (long) values.size() * values.domain().parts() * values.precision().bytes();
  }

  private List<Tensor> rows(Block block) {
    return block.recording() ? framing.cut(block) : List.of(block.input(), block.target());
  }

  String description() {
    return description;
  }

  int pools() {
    return pools.size();
  }

  long rows() {
    return pools.stream().mapToLong(pool -> pool.rows).sum();
  }

  /** The batches in an epoch; none spans two pools. */
  long steps(int batch) {
    return pools.stream().mapToLong(pool -> Math.ceilDiv(pool.rows, batch)).sum();
  }

  int rows(int pool) {
    return pools.get(pool).rows;
  }

  List<Tensor> load(int pool) {
    if (loaded != pool) {
      loaded = -1;
      tensors = List.of();
      tensors =
          Framing.joined(
              pools.get(pool).parts.stream().map(part -> rows(parts.apply(part))).toList());
      if (tensors.getFirst().shape().get(0) != rows(pool)) {
        throw new ArgandException("the data changed during training");
      }
      loaded = pool;
    }
    return tensors;
  }
}
