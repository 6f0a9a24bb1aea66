package dev.argand.compiler.loop;

import dev.argand.core.Plane;
import dev.argand.core.Precision;
import org.jspecify.annotations.Nullable;

/** What one thread sees while it runs tasks. */
public final class WorkerMemory {
  /** The numbers that may be read, and written back unchanged, past the end of any buffer. */
  public static final int SLACK = 64;

  /** The size of the scratch room. */
  public static final int SCRATCH = 5 << 10;

  /** The numbers in a cache line, in single precision. */
  public static final int LINE = 16;

  private final Plane state;
  private final Plane shared;
  private final Plane scratch;
  private Plane tile;
  private @Nullable WorkerMemory spare;
  private long seed;
  private int firstSample;
  private int slot;
  private int strip;
  private int step;
  private int[] integers = new int[64];

  /**
   * The memory of one thread. Its region for strips, which starts with the scratch room, has {@code
   * stripSize} numbers.
   */
  public WorkerMemory(Plane state, Plane shared, int stripSize) {
    this.state = state;
    this.shared = shared;
    this.tile = shared;
    this.scratch = Plane.zeros(state.precision(), stripSize);
  }

  /**
   * The first index that, behind an array's 16-byte header, starts a cache line if the array does.
   */
  public static int firstAligned(Precision precision) {
    return 48 / precision.bytes();
  }

  /** At least this many numbers. An odd number of lines keeps neighbours in other cache sets. */
  public static int inOddLines(int numbers) {
    return (Math.ceilDiv(numbers, LINE) | 1) * LINE;
  }

  /** The array of a region. */
  public Plane plane(Buffer.Region region) {
    return switch (region) {
      case STATE -> state;
      case SHARED -> shared;
      case TILE -> tile;
      case STRIP -> scratch;
    };
  }

  /** Turns to a tile whose first sample has the given place in a batch with the given seed. */
  public void useTile(Plane other, long batchSeed, int first) {
    tile = other;
    seed = batchSeed;
    firstSample = first;
  }

  /** Turns to the copy of each sum over the batch that the tile adds to. */
  public void useSlot(int index) {
    slot = index;
  }

  /** Turns to the same tile, slot, strip and step as another thread. */
  public void follow(WorkerMemory leader) {
    useTile(leader.tile, leader.seed, leader.firstSample);
    slot = leader.slot;
    strip = leader.strip;
    step = leader.step;
  }

  /** Turns to one of some {@link Strips}. */
  public void useStrip(int index) {
    strip = index;
  }

  /** Turns to a step of the innermost {@link Iteration}. */
  public void useStep(int index) {
    step = index;
  }

  /** The step that it has turned to. */
  public int step() {
    return step;
  }

  /** The seed of the batch. */
  public long seed() {
    return seed;
  }

  /** The place of the tile's first sample in the batch. */
  public int firstSample() {
    return firstSample;
  }

  /** Where an access starts in its region, for this slot, strip and step. */
  public int address(Access access) {
    Buffer buffer = access.buffer();
    return access.address()
        + slot * buffer.slotStride()
        + strip * buffer.stripStride()
        + step * buffer.stepStride();
  }

  /** Room for {@link #SCRATCH} numbers, for a task's own use. */
  public Plane scratch() {
    return scratch;
  }

  /** A memory whose tile region has at least this size, for a task that runs tasks of its own. */
  public WorkerMemory spare(int size) {
    if (spare == null || spare.tile.length() < size) {
      spare = new WorkerMemory(state, shared, 0);
      spare.tile = Plane.zeros(state.precision(), size);
    }
    return spare;
  }

  /** Room for at least {@code count} integers, for a task's own use. */
  public int[] integers(int count) {
    if (integers.length < count) {
      integers = new int[2 * count];
    }
    return integers;
  }
}
