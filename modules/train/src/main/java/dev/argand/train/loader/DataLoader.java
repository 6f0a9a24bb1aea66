package dev.argand.train.loader;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.argand.core.ArgandException;
import dev.argand.core.Shape;
import dev.argand.core.Tensor;
import dev.argand.core.backend.Batch;
import dev.argand.train.data.Reading;
import dev.argand.train.graph.Problem;
import dev.argand.train.graph.Seeds;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A data set as pools of equally shaped samples or frames, of which one is in memory at a time. A
 * pool is the inputs of a graph: input, target and, for frames, a mask.
 */
public final class DataLoader {
  private static final long POOL_BYTES = Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 10);

  /** Longer sums are finished in double precision. */
  private static final int ROWS_PER_RUN = 4096;

  public final Levels inputs = new Levels();
  public final Levels targets = new Levels();

  private final List<Block> parts;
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
  public DataLoader(List<Block> parts, Problem problem) {
    int count = parts.size();
    this.parts = parts;
    this.framing = new Framing(problem);
    int[] order = new int[count];
    Seeds.shuffle(order, count, Seeds.of(problem.seed(), Seeds.POOLS, 0));
    Map<Kind, Pool> open = new HashMap<>();
    Reading example = null;
    long total = 0;
    for (int part : order) {
      Block block = parts.get(part);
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
      long bytes = tensors.stream().mapToLong(DataLoader::bytes).sum();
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

  public String description() {
    return description;
  }

  public int pools() {
    return pools.size();
  }

  public long rows() {
    return pools.stream().mapToLong(pool -> pool.rows).sum();
  }

  /** The batches in an epoch; none spans two pools. */
  public long steps(int batch) {
    return pools.stream().mapToLong(pool -> Math.ceilDiv(pool.rows, batch)).sum();
  }

  public int rows(int pool) {
    return pools.get(pool).rows;
  }

  public List<Tensor> load(int pool) {
    if (loaded != pool) {
      loaded = -1;
      tensors = List.of();
      tensors =
          Framing.joined(
              pools.get(pool).parts.stream().map(part -> rows(parts.get(part))).toList());
      if (tensors.getFirst().shape().get(0) != rows(pool)) {
        throw new ArgandException("the data changed during training");
      }
      loaded = pool;
    }
    return tensors;
  }

  /** The parts as they were given. */
  public List<Block> parts() {
    return parts;
  }

  /** All rows in order; a pool is loaded when its first batch is reached. */
  public Iterable<Batch> inOrder() {
    List<Integer> all = IntStream.range(0, pools()).boxed().toList();
    return Iterables.concat(Iterables.transform(all, this::batches));
  }

  private List<Batch> batches(int pool) {
    List<Tensor> data = load(pool);
    int rows = rows(pool);
    return IntStream.iterate(0, first -> first < rows, first -> first + ROWS_PER_RUN)
        .mapToObj(
            first -> new Batch(data, Math.min(ROWS_PER_RUN, rows - first), at -> first + at, 0))
        .toList();
  }

  /** Whether a batch's rows are frames of recordings. */
  public static boolean isFramed(Batch batch) {
    return batch.inputs().size() > 2;
  }

  /** A digest of every input and target. */
  public String digest() {
    Hasher hasher = Hashing.sha256().newHasher();
    for (Block block : parts) {
      hash(block.input(), hasher);
      hash(block.target(), hasher);
    }
    return hasher.hash().toString();
  }

  /** Adds a tensor's values to a digest. */
  public static void hash(Tensor values, Hasher hasher) {
    double[] numbers = values.toDoubles();
    ByteBuffer bytes = ByteBuffer.allocate(Double.BYTES * numbers.length);
    bytes.asDoubleBuffer().put(numbers);
    hasher.putBytes(bytes);
  }
}
