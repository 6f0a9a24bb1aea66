package dev.argand.compiler.run;

import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.lower.Tiling;
import dev.argand.compiler.rewrite.FlatGraph;

/**
 * Chooses how a batch is divided. The choice depends on the graph, the target, the batch size and
 * the thread count alone, because it fixes the order of sums.
 *
 * <p>A <em>tile</em> is some samples that go through the whole graph together. Threads can help in
 * two ways. As <em>workers</em> they each take their own tiles and meet once a run, but each needs
 * a tile and its own copy of every gradient. Or a single worker has them all take a
 * <em>partition</em> of each large statement, so that they meet after every one. Workers are
 * cheaper, and are preferred.
 */
final class CostModel {
  /** Less work than this, in operations, is done sooner than another thread could join in. */
  private static final double WORK_PER_THREAD = 150_000;

  /** The largest value of a tile should fit the second-level cache several times over. */
  private static final double VALUE_BYTES = 64 << 10;

  /** What the values of all tiles in flight may take. */
  private static final double WORKING_BYTES = 512 << 20;

  private static final int MAX_TILE = 256;

  /** With fewer, statements are too short for threads to divide. */
  private static final int MANY_WEIGHTS = 1 << 15;

  /**
   * What a thread gives as a partition, compared with a worker, after waits and small statements.
   */
  private static final double PARTITION_EFFICIENCY = 0.5;

  private final Workload load;
  private final int lanes;
  private final int bytes;

  CostModel(FlatGraph graph, CpuTarget target) {
    load = new Workload(graph);
    lanes = target instanceof CpuTarget.Simd simd ? simd.lanes() : 16;
    bytes = target.precision().bytes();
  }

  Tiling tiling(int batch, int available) {
    int threads = Math.clamp((long) (load.work(batch) / WORK_PER_THREAD), 1, available);
    int granule = granule(batch);
    if (granule > 1 && gradientsOutweighSamples(batch, threads)) {
      return new Tiling(roundUp(batch, granule), 1, threads, true);
    }
    Tiling byWorkers = withTile(tile(batch, threads, granule), batch, threads, threads);
    Tiling byPartitions = withTile(tile(batch, 1, granule), batch, 1, threads);
    boolean partitionsWin =
        byWorkers.workers() > 1 && speedByPartitions(byPartitions) > byWorkers.workers();
    return partitionsWin ? byPartitions : byWorkers;
  }

  /** The tiling that takes the least memory: one sample at a time. */
  static Tiling leanest(int threads) {
    return new Tiling(1, 1, threads, false);
  }

  private static Tiling withTile(int tile, int batch, int mostWorkers, int threads) {
    int tiles = Math.ceilDiv(batch, tile);
    int workers = Math.min(tiles, mostWorkers);
    return new Tiling(tile, workers, threads, tiles == workers);
  }

  /** How many threads' worth of speed the partitions give. */
  private double speedByPartitions(Tiling tiling) {
    return PARTITION_EFFICIENCY
        * Launch.partitionsFor(load.typicalNodeWork() * tiling.tile(), tiling.partitions());
  }

  /** Whether a copy of the gradients for each worker would be larger than that worker's values. */
  private boolean gradientsOutweighSamples(int batch, int threads) {
    double valuesOfWorker = load.largestValue() * Math.ceilDiv(batch, threads);
    return load.sumsOverBatch()
        && batch <= MAX_TILE
        && load.largestWeights() >= Math.max(MANY_WEIGHTS, valuesOfWorker)
        && batch <= samplesThatFit();
  }

  /** Tiles are a multiple of this: the lanes hold samples, unless positions can fill them. */
  private int granule(int batch) {
    boolean longRows = load.rowLength() >= 4 * lanes && !load.breaksRows();
    boolean rowsFillMore = load.rowLength() >= lanes && 2 * batch < lanes;
    return batch == 1 || samplesThatFit() < lanes || longRows || rowsFillMore ? 1 : lanes;
  }

  /** Equal tiles for each worker's samples, as near to the preferred size as the granule allows. */
  private int tile(int batch, int workers, int granule) {
    int samplesOfWorker = Math.ceilDiv(batch, workers);
    int preferred = Math.max(1, (int) preferredTile(workers) / granule) * granule;
    int tilesOfWorker = Math.ceilDiv(samplesOfWorker, preferred);
    int tile = roundUp(Math.ceilDiv(samplesOfWorker, tilesOfWorker), granule);
    if (granule > 1) {
      return tile;
    }
    // A few samples would not fill the lanes, yet keep the rows from filling them.
    int wholeVectors = (tile + lanes / 2) / lanes * lanes;
    return wholeVectors > 0 && samplesOfWorker % wholeVectors == 0 ? wholeVectors : 1;
  }

  /** As many samples as stay in cache, but enough to pay for reading the weights and gradients. */
  private double preferredTile(int workers) {
    double inCache = VALUE_BYTES / bytes / load.largestValue();
    double samplesPerVector = (double) lanes / load.rowLength();
    double paying =
        load.sumsOverBatch()
            ? Math.max(16 * samplesPerVector, load.largestWeights() / load.largestValue())
            : 8 * samplesPerVector;
    return Math.min(Math.max(inCache, paying), Math.min(MAX_TILE, samplesThatFit() / workers));
  }

  private double samplesThatFit() {
    return WORKING_BYTES / bytes / Math.max(1, load.storedNumbers());
  }

  private static int roundUp(int count, int multiple) {
    return Math.ceilDiv(count, multiple) * multiple;
  }
}
