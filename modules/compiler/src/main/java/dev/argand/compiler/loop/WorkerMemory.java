package dev.argand.compiler.loop;

import dev.argand.core.Plane;
import dev.argand.core.Precision;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What one thread sees while it runs tasks. */
public final class WorkerMemory {
  /** The numbers that may be read, and written back unchanged, past the end of any buffer. */
  public static final int SLACK = 64;

  /** The size of the scratch room. */
  public static final int SCRATCH = 5 << 10;

  /** The numbers in a cache line, in single precision. */
  public static final int LINE = 16;

  /** How many buffers can lie in the caller's arrays. */
  public static final int LOANS = 12;

  static final int REGIONS = Buffer.Region.values().length;

  /** The length of {@link #arrays}. */
  public static final int ARRAYS = REGIONS + LOANS;

  /** The regions and then the loans, each with the distance from its buffer's own address. */
  private final Plane[] planes = new Plane[ARRAYS];

  private final Object[] arrays = new Object[ARRAYS];
  private final int[] shifts = new int[ARRAYS];
  private final int stripSize;
  private Plane ownStrip;
  private @Nullable WorkerMemory spare;
  private long seed;
  private int firstSample;
  private int slot;
  private int strip;
  private int step;
  private int[] integers = new int[64];
  private long[] longs = {};
  private final Object[] listed = new Object[ARRAYS];

  /**
   * The memory of one thread. Its region for strips, which starts with the scratch room, has {@code
   * stripSize} numbers once it has taken a strip of its own; many threads never do.
   */
  public WorkerMemory(Plane state, Plane shared, int stripSize) {
    Arrays.fill(planes, shared);
    Arrays.fill(arrays, shared.array());
    Arrays.fill(listed, shared.array());
    put(index(Buffer.Region.STATE), state);
    this.stripSize = stripSize;
    ownStrip = Plane.zeros(state.precision(), Math.min(stripSize, LINE + SCRATCH + SLACK));
    put(index(Buffer.Region.STRIP), ownStrip);
  }

  @SuppressWarnings("EnumOrdinal")
  private static int index(Buffer.Region region) {
    return region.ordinal();
  }

  @SuppressWarnings("ReferenceEquality") // Storing a reference costs more than comparing it.
  private void put(int index, Plane plane) {
    if (planes[index] != plane) {
      planes[index] = plane;
      arrays[index] = plane.array();
    }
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
    return planes[index(region)];
  }

  /** The array that a buffer lies in, which for a loan may not be that of its region. */
  public Plane plane(Buffer buffer) {
    return planes[buffer.array()];
  }

  /** Each {@code float[]} or {@code double[]}, {@linkplain Buffer#array by number}; not a copy. */
  public Object[] arrays() {
    return arrays;
  }

  /** Has a loan lie in an array of the caller's, from {@code start} on. */
  public void lend(Buffer loan, Plane plane, int start) {
    put(loan.array(), plane);
    shifts[loan.array()] = start - loan.address();
  }

  /** Has a loan lie in the tile, as any other buffer does. */
  public void takeBack(Buffer loan) {
    lend(loan, plane(Buffer.Region.TILE), loan.address());
  }

  /** Lets go of the caller's arrays. */
  public void endLoans() {
    Arrays.fill(listed, plane(Buffer.Region.SHARED).array());
    for (int loan = REGIONS; loan < ARRAYS; loan++) {
      put(loan, plane(Buffer.Region.SHARED));
    }
  }

  /** Turns to a tile whose first sample has the given place in a batch with the given seed. */
  public void useTile(Plane other, long batchSeed, int first) {
    put(index(Buffer.Region.TILE), other);
    seed = batchSeed;
    firstSample = first;
  }

  /** Turns to the copy of each sum over the batch that the tile adds to. */
  public void useSlot(int index) {
    slot = index;
  }

  /** Turns to the same tile, loans, slot, strip and step as another thread. */
  public void follow(WorkerMemory leader) {
    useTile(leader.plane(Buffer.Region.TILE), leader.seed, leader.firstSample);
    for (int loan = REGIONS; loan < ARRAYS; loan++) {
      put(loan, leader.planes[loan]);
      shifts[loan] = leader.shifts[loan];
    }
    put(index(Buffer.Region.STRIP), leader.plane(Buffer.Region.STRIP));
    slot = leader.slot;
    strip = leader.strip;
    step = leader.step;
  }

  /**
   * Turns to one of some {@link Strips}, whose values lie in its own room, also for its followers.
   */
  public void useStrip(int index) {
    if (ownStrip.length() < stripSize) {
      ownStrip = Plane.zeros(ownStrip.precision(), stripSize);
    }
    put(index(Buffer.Region.STRIP), ownStrip);
    strip = index;
  }

  /** Turns to a step of the innermost {@link Iteration}. */
  public void useStep(int index) {
    step = index;
  }

  /** The slot that it has turned to. */
  public int slot() {
    return slot;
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
        + shifts[buffer.array()]
        + slot * buffer.slotStride()
        + strip * buffer.stripStride()
        + step * buffer.stepStride();
  }

  /** Room for {@link #SCRATCH} numbers, for a task's own use. */
  public Plane scratch() {
    return ownStrip;
  }

  /** A memory whose tile region has at least this size, for a task that runs tasks of its own. */
  public WorkerMemory spare(int size) {
    if (spare == null || spare.plane(Buffer.Region.TILE).length() < size) {
      Plane state = plane(Buffer.Region.STATE);
      spare = new WorkerMemory(state, plane(Buffer.Region.SHARED), 0);
      spare.useTile(Plane.zeros(state.precision(), size), 0, 0);
    }
    return spare;
  }

  /** Room for a list of {@link #ARRAYS} arrays, for a task's own use. */
  public Object[] list() {
    return listed;
  }

  /** Room for at least {@code count} integers, for a task's own use. */
  public int[] integers(int count) {
    if (integers.length < count) {
      integers = new int[2 * count];
    }
    return integers;
  }

  /** As {@link #integers}, for long ones. */
  public long[] longs(int count) {
    if (longs.length < count) {
      longs = new long[count];
    }
    return longs;
  }
}
