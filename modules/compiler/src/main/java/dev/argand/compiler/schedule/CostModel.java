package dev.argand.compiler.schedule;

import dev.argand.compiler.loop.CpuTarget;
import dev.argand.compiler.lower.Tiling;
import dev.argand.compiler.lower.Tiling.Layout;
import dev.argand.compiler.optimize.Concurrency;
import dev.argand.compiler.rewrite.FlatGraph;

/**
 * Chooses how a batch is cut. The choice depends on the graph, the target and the batch size alone,
 * because it fixes the order of sums. The {@link Scheduler} then fits the threads to it.
 *
 * <p>A <em>tile</em> is some samples that go through the whole graph together. Tiles are as small
 * as stays efficient, and a batch that is worth two threads has at least two. A usual tile is one
 * sample, or whole vectors of interleaved ones; a <em>short</em> tile has fewer than that, which
 * lie apart. A <em>slot</em> is a copy of every sum over the batch, to which a fixed set of tiles
 * adds in a fixed order. More slots let more tiles run at once, but each must be cleared and added
 * up.
 */
public final class CostModel {
  /** Less work than this, in operations, is done sooner than another thread could join in. */
  private static final double WORK_PER_THREAD = 150_000;

  /** A slot needs this many operations for each number that it holds, so that it costs little. */
  private static final double WORK_PER_SLOT_NUMBER = 512;

  private static final int MAX_SLOTS = 64;
  private static final int MANY_THREADS = 16;
  private static final int MAX_THREADS = 1024;

  /** The largest value of a tile should fit the second-level cache several times over. */
  private static final double VALUE_BYTES = 64 << 10;

  /** Several times what a second-level cache holds. */
  private static final double DISTANT_BYTES = 4 << 20;

  /** About the most that a last-level cache holds. */
  private static final double LAST_LEVEL_BYTES = 32 << 20;

  /** What the values of all tiles in flight may take. */
  private static final double WORKING_BYTES = 512 << 20;

  private static final int MAX_TILE = 256;

  /** With so few channels in the lanes, a sample takes twice as long as in a vector of samples. */
  private static final double CHANNELS_AT_HALF_SPEED = 40;

  /** From so many samples on, two short tiles repay reading the weights twice. */
  private static final int TWO_SHORT_TILES = 8;

  /** With fewer, statements are too short for threads to divide. */
  private static final int MANY_WEIGHTS = 1 << 15;

  private final Workload load;
  private final int lanes;
  private final int bytes;

  /** A model of one graph on one target. */
  public CostModel(FlatGraph graph, CpuTarget target) {
    load = new Workload(graph);
    lanes = target instanceof CpuTarget.Simd simd ? simd.lanes() : 16;
    bytes = target.precision().bytes();
  }

  /** How many of the available threads a batch has work for. */
  public int threads(int batch, int available) {
    return Math.clamp(
        (long) (load.work(batch) / WORK_PER_THREAD), 1, Math.min(available, MAX_THREADS));
  }

  /** The tiles and slots for a batch. */
  public Tiling tiling(int batch) {
    if (trainsBestSampleBySample()) {
      return tiling(batch, 1, Layout.APART);
    }
    int halves = threads(batch, 2);
    int granule = granule(batch);
    boolean staysWhole =
        granule > 1 && (gradientsOutweighSamples(batch, halves) || weightsOutgrowCache(batch));
    int usual = staysWhole ? roundUp(batch, granule) : tile(batch, halves, granule);
    // Threads divide large matrices well, and the steps of a recurrence badly.
    boolean isOneShortTile = (staysWhole || batch < TWO_SHORT_TILES) && !load.mostlySteps();
    int parts = isOneShortTile ? 1 : halves;
    int shortTile = shortTile(Math.ceilDiv(batch, parts));
    if (granule > 1
        && shortTile <= usual
        && channelsFillLanesBetter(batch, parts * shortTile, usual)) {
      return tiling(batch, shortTile, Layout.APART);
    }
    return tiling(batch, usual, usual == 1 ? Layout.APART : Layout.INTERLEAVED);
  }

  private Tiling tiling(int batch, int tile, Layout layout) {
    int tiles = Math.ceilDiv(batch, tile);
    int slots = load.sumsOverBatch() ? Math.min(tiles, mostSlots(batch)) : 1;
    return new Tiling(tile, layout, slots, tiles == slots, sharing(batch, tiles));
  }

  private Tiling.Sharing sharing(int batch, int tiles) {
    int threads = threads(batch, MANY_THREADS);
    if (threads <= tiles) {
      return Tiling.Sharing.SELDOM;
    }
    return tiles == 1 ? Tiling.Sharing.ALWAYS : Tiling.Sharing.WITH_MANY_THREADS;
  }

  /** The threads to lay a batch's plan out for. Few values occur, so that batches share plans. */
  public Concurrency concurrency(int batch, Tiling tiling, int available) {
    int threads = threads(batch, available);
    int turns = load.sumsOverBatch() ? tiling.slots() : Math.ceilDiv(batch, tiling.tile());
    int ofTile = turns >= threads ? 1 : Math.ceilDiv(available, Integer.highestOneBit(turns));
    return threads == 1 ? Concurrency.NONE : new Concurrency(available, ofTile);
  }

  /** The tiling that takes the least memory: one sample at a time. */
  public static Tiling leanest() {
    return new Tiling(1, Layout.APART, 1, false, Tiling.Sharing.ALWAYS);
  }

  /** A power of two, which the usual numbers of cores divide. */
  private int mostSlots(int batch) {
    double numbers = Math.max(1, load.summedNumbers());
    double paid = Math.max(2, load.work(batch) / WORK_PER_SLOT_NUMBER / numbers);
    double fitting = WORKING_BYTES / bytes / numbers;
    return Integer.highestOneBit(Math.clamp((long) Math.min(paid, fitting), 1, MAX_SLOTS));
  }

  /**
   * A vector of samples would keep more for the backward pass than any cache holds, and the rows
   * fill most of the lanes even under a stride.
   */
  private boolean trainsBestSampleBySample() {
    return load.sumsOverBatch()
        && load.storedNumbers() * lanes * bytes > LAST_LEVEL_BYTES
        && lanes >= 8
        && load.onlySpacesRows()
        && load.lanesFilledByRows(lanes) > 0.8
        && 4 * load.largestWeights() <= load.largestValue();
  }

  /**
   * Whether matrices on vectors do the work, and tiles of whole vectors of samples would leave many
   * lanes, or a second thread, idle. Short tiles, which have room for so many samples in all, then
   * do better. Their samples are the rows of each product, with the channels in the lanes.
   */
  private boolean channelsFillLanesBetter(int batch, int roomInShortTiles, int usualTile) {
    int fewest = load.mostlySteps() ? threads(batch, 2) * lanes : lanes;
    int roomInUsualTiles = Math.max(fewest, roundUp(batch, usualTile));
    double slowness = 1 + CHANNELS_AT_HALF_SPEED / Math.sqrt(load.largestWeights());
    return load.mostlyVectors()
        && batch <= MAX_TILE / 4
        && slowness * roomInShortTiles < roomInUsualTiles;
  }

  /** Only 1, 2, 4, 6, 8, 12, 16, 24 and so on occur, so that batches share plans. */
  private static int shortTile(int samples) {
    return roundUp(samples, samples == 1 ? 1 : Math.max(2, Integer.highestOneBit(samples - 1) / 2));
  }

  /** Whether a copy of the gradients for each part would be larger than that part's values. */
  private boolean gradientsOutweighSamples(int batch, int parts) {
    double valuesOfPart = load.largestValue() * Math.ceilDiv(batch, parts);
    return load.sumsOverBatch()
        && batch <= MAX_TILE
        && load.largestWeights() >= Math.max(MANY_WEIGHTS, valuesOfPart)
        && batch <= samplesThatFit();
  }

  /**
   * Whether threads had better read a part of each matrix than all of it for tiles of their own.
   */
  private boolean weightsOutgrowCache(int batch) {
    return load.mostlyVectors()
        && load.largestWeights() * bytes >= DISTANT_BYTES
        && batch <= Math.min(MAX_TILE, samplesThatFit());
  }

  /** Usual tiles are a multiple of this: the lanes hold samples, unless positions can fill them. */
  private int granule(int batch) {
    boolean longRows =
        load.rowLength() >= 4 * lanes && !load.breaksRows() && !load.hasDenseLayers();
    boolean rowsFillMore = 2 * batch <= lanes && load.hasRowsOf(batch);
    return batch == 1 || samplesThatFit() < lanes || longRows || rowsFillMore ? 1 : lanes;
  }

  /**
   * Equal tiles for each part of the batch, as near to the preferred size as the granule allows.
   */
  private int tile(int batch, int parts, int granule) {
    int samplesOfPart = Math.ceilDiv(batch, parts);
    int preferred = Math.max(1, (int) preferredTile(parts) / granule) * granule;
    int tilesOfPart = Math.ceilDiv(samplesOfPart, preferred);
    int tile = roundUp(Math.ceilDiv(samplesOfPart, tilesOfPart), granule);
    if (granule > 1) {
      return tile;
    }
    // A few samples would not fill the lanes, yet keep the rows from filling them.
    int wholeVectors = (tile + lanes / 2) / lanes * lanes;
    return wholeVectors > 0 && samplesOfPart % wholeVectors == 0 ? wholeVectors : 1;
  }

  /** As many samples as stay in cache, but enough to pay for reading the weights and gradients. */
  private double preferredTile(int parts) {
    double inCache = VALUE_BYTES / bytes / load.largestValue();
    double samplesPerVector = (double) lanes / load.rowLength();
    double paying =
        load.sumsOverBatch()
            ? Math.max(16 * samplesPerVector, load.largestWeights() / load.largestValue())
            : 8 * samplesPerVector;
    return Math.min(Math.max(inCache, paying), Math.min(MAX_TILE, samplesThatFit() / parts));
  }

  private double samplesThatFit() {
    return WORKING_BYTES / bytes / Math.max(1, load.storedNumbers());
  }

  private static int roundUp(int count, int multiple) {
    return Math.ceilDiv(count, multiple) * multiple;
  }
}
